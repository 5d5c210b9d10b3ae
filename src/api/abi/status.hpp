#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>

#include "api/abi/arguments.hpp"
#include "api/mpi/request.hpp"

namespace tutti::abi {

inline void set_size(MPI_Status& status, std::uint64_t bytes, bool cancelled) {
  status.private_low = static_cast<int>(bytes);
  status.private_high = static_cast<int>(bytes >> 32 << 1 | (cancelled ? 1 : 0));
}

inline std::int64_t bytes_in(const MPI_Status& status) {
  const std::int64_t high = static_cast<std::uint32_t>(status.private_high) >> 1;
  return high << 32 | static_cast<std::uint32_t>(status.private_low);
}

inline bool is_cancelled(const MPI_Status& status) {
  return (status.private_high & 1) != 0;
}

// Null is MPI_STATUS_IGNORE in other MPIs, and programs written for them pass it.
inline bool is_ignored(const void* status) {
  return status == MPI_STATUS_IGNORE || status == nullptr;
}

template <class Status>
Status& required_status(Status* status) {
  if (is_ignored(status)) mpi::fail(mpi::ErrorClass::arg, "status is null or MPI_STATUS_IGNORE");
  return *status;
}

// Where a program wants a status, if it does.
class StatusOut {
 public:
  explicit StatusOut(MPI_Status* place) : place_(place) {}

  // Leaves MPI_ERROR alone, as MPI says.
  void write(const mpi::Status& status) const {
    if (is_ignored(place_)) return;
    set_size(*place_, status.bytes, status.cancelled);
    place_->MPI_SOURCE = from_rank(status.source);
    place_->MPI_TAG = status.tag == kernel::any_tag ? MPI_ANY_TAG : status.tag;
  }

  // So does this.
  void copy(MPI_Status status) const {
    if (is_ignored(place_)) return;
    status.MPI_ERROR = place_->MPI_ERROR;
    *place_ = status;
  }

  void write_error(int code) const {
    if (!is_ignored(place_)) place_->MPI_ERROR = code;
  }

  // Writes it, then fails if the message was truncated.
  StatusOut& operator=(const mpi::Status& status) {
    write(status);
    status.check();
    return *this;
  }

  // Writes it, if there is one, and passes it on.
  std::optional<mpi::Status> take(const std::optional<mpi::Status>& status) const {
    if (status) write(*status);
    return status;
  }

 private:
  MPI_Status* place_;
};

}  // namespace tutti::abi

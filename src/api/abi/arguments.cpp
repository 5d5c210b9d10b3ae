#include "api/abi/arguments.hpp"

namespace tutti::abi {

using mpi::ErrorClass;

void refuse_null(const char* name) {
  mpi::fail(ErrorClass::arg, "{} is a null pointer", name);
}

void refuse_negative(ErrorClass error_class, std::int64_t value, const char* name) {
  mpi::fail(error_class, "{} is {}: it must be at least 0", name, value);
}

void refuse_rank(int rank, const char* name, const mpi::Communicator& comm, ErrorClass error_class,
                 const char* also_allowed) {
  mpi::fail(error_class, "{} is {}: it must be a rank of the {}, 0 to {}{}", name, rank,
            comm.is_inter() ? "remote group" : "communicator", comm.peer_count() - 1, also_allowed);
}

void refuse_tag(int tag, const char* name) {
  if (tag == MPI_ANY_TAG) {
    mpi::fail(ErrorClass::tag,
              "{} is MPI_ANY_TAG, which is only for receiving: it must be at least 0", name);
  }
  refuse_negative(ErrorClass::tag, tag, name);
}

// Null is also MPI_BOTTOM, which goes with a type of absolute addresses.
void check_special_buffer(const void* buffer, const char* name, std::int64_t count,
                          const mpi::Datatype& type) {
  if (count == 0 || type.size() == 0) return;
  if (buffer) mpi::fail(ErrorClass::buffer, "{} is MPI_IN_PLACE, which is not allowed here", name);
  constexpr std::int64_t first_page = 4096;
  if (type.true_lower_bound() < first_page) {
    mpi::fail(ErrorClass::buffer, "{} is a null pointer, but the count is {}", name, count);
  }
}

std::optional<const int*> to_weights(const int* weights) {
  if (weights == MPI_UNWEIGHTED) return std::nullopt;
  return weights == MPI_WEIGHTS_EMPTY ? nullptr : weights;
}

std::string_view to_info_key(const char* key) {
  const std::string_view text = key ? key : "";
  if (text.empty() || text.size() > MPI_MAX_INFO_KEY) {
    mpi::fail(ErrorClass::info_key, "key has {} characters: it must have 1 to {}", text.size(),
              MPI_MAX_INFO_KEY);
  }
  return text;
}

std::string_view to_info_value(const char* value) {
  if (!value) mpi::fail(ErrorClass::info_value, "value is a null pointer");
  const std::string_view text = value;
  if (text.size() > MPI_MAX_INFO_VAL) {
    mpi::fail(ErrorClass::info_value, "value has {} characters: it must have at most {}",
              text.size(), MPI_MAX_INFO_VAL);
  }
  return text;
}

std::size_t StringOut::write(std::string_view text) const {
  if (room_.empty()) return 0;
  const std::size_t length = text.copy(room_.data(), room_.size() - 1);
  room_[length] = '\0';
  return length;
}

int StringOut::write_and_measure(std::string_view text) const {
  write(text);
  return static_cast<int>(text.size() + 1);
}

}  // namespace tutti::abi

#pragma once

// The checks and conversions of table/kinds.txt. `name` is the parameter's, for the message.

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "api/abi/handles.hpp"
#include "api/mpi/error.hpp"

namespace tutti::abi {

[[noreturn]] void refuse_null(const char* name);
[[noreturn]] void refuse_negative(mpi::ErrorClass error_class, std::int64_t value,
                                  const char* name);
[[noreturn]] void refuse_rank(int rank, const char* name, const mpi::Communicator& comm,
                              mpi::ErrorClass error_class, const char* also_allowed);
[[noreturn]] void refuse_tag(int tag, const char* name);
void check_special_buffer(const void* buffer, const char* name, std::int64_t count,
                          const mpi::Datatype& type);

template <class T>
T& required(T* pointer, const char* name) {
  if (!pointer) refuse_null(name);
  return *pointer;
}

inline std::int64_t to_count(std::int64_t count, const char* name) {
  if (count < 0) refuse_negative(mpi::ErrorClass::count, count, name);
  return count;
}

template <class Integer>
Integer to_length(Integer length, const char* name) {
  if (length < 0) refuse_negative(mpi::ErrorClass::arg, length, name);
  return length;
}

template <class T>
std::span<T> to_array(T* elements, const char* name, std::int64_t length) {
  if (length <= 0) return {};
  return {&required(elements, name), static_cast<std::size_t>(length)};
}

template <class Pointer>
Pointer checked_buffer(Pointer buffer, const char* name, std::int64_t count,
                       const mpi::Datatype& type) {
  if (!buffer || buffer == MPI_IN_PLACE) [[unlikely]]
    check_special_buffer(buffer, name, count, type);
  return buffer;
}

inline bool is_rank_of(int rank, const mpi::Communicator& comm) {
  return static_cast<unsigned>(rank) < static_cast<unsigned>(comm.peer_count());
}

inline int to_rank(int rank, const char* name, const mpi::Communicator& comm,
                   mpi::ErrorClass error_class) {
  if (!is_rank_of(rank, comm)) refuse_rank(rank, name, comm, error_class, "");
  return rank;
}

inline int to_root(int root, const char* name, const mpi::Communicator& comm) {
  if (is_rank_of(root, comm)) return root;
  if (comm.is_inter() && root == MPI_ROOT) return mpi::this_root;
  if (comm.is_inter() && root == MPI_PROC_NULL) return mpi::proc_null;
  refuse_rank(root, name, comm, mpi::ErrorClass::root,
              comm.is_inter() ? ", MPI_ROOT or MPI_PROC_NULL" : "");
}

inline int to_destination(int rank, const char* name, const mpi::Communicator& comm) {
  if (is_rank_of(rank, comm)) return rank;
  if (rank == MPI_PROC_NULL) return mpi::proc_null;
  refuse_rank(rank, name, comm, mpi::ErrorClass::rank, ", or MPI_PROC_NULL");
}

inline int to_source(int rank, const char* name, const mpi::Communicator& comm) {
  if (is_rank_of(rank, comm)) return rank;
  if (rank == MPI_ANY_SOURCE) return kernel::any_source;
  if (rank == MPI_PROC_NULL) return mpi::proc_null;
  refuse_rank(rank, name, comm, mpi::ErrorClass::rank, ", MPI_ANY_SOURCE or MPI_PROC_NULL");
}

inline int from_rank(int rank) {
  if (rank >= 0) return rank;
  return rank == mpi::proc_null ? MPI_PROC_NULL : MPI_ANY_SOURCE;
}

inline int to_tag(int tag, const char* name) {
  if (tag < 0) refuse_tag(tag, name);
  return tag;
}

inline int to_tag_or_any(int tag, const char* name) {
  return tag == MPI_ANY_TAG ? kernel::any_tag : to_tag(tag, name);
}

inline std::optional<int> unless_undefined(int value) {
  return value == MPI_UNDEFINED ? std::nullopt : std::optional(value);
}

// A string that MPI ignores at some ranks may be null there.
inline std::string_view text_or_none(const char* text) {
  return text ? text : "";
}

std::optional<const int*> to_weights(const int* weights);
std::string_view to_info_key(const char* key);
std::string_view to_info_value(const char* value);

// Where a program wants a number. One that is absent or does not fit becomes MPI_UNDEFINED.
template <class T>
class Out {
 public:
  explicit Out(T& place) : place_(place) {}

  template <class Integer>
  Out& operator=(Integer value) {
    place_ = std::in_range<T>(+value) ? static_cast<T>(value) : MPI_UNDEFINED;
    return *this;
  }

  template <class Integer>
  Out& operator=(std::optional<Integer> value) {
    return value ? *this = *value : *this = MPI_UNDEFINED;
  }

  // Sets a flag to whether the condition holds, and passes the condition on.
  template <class Condition>
  Condition take(Condition condition) {
    place_ = condition ? 1 : 0;
    return condition;
  }

 private:
  T& place_;
};

// Where a program wants text. What does not fit is cut off.
class StringOut {
 public:
  explicit StringOut(std::span<char> room) : room_(room) {}

  // Gives the length that was written, without the final null.
  std::size_t write(std::string_view text) const;

  // Gives the room that all of the text would need.
  int write_and_measure(std::string_view text) const;

 private:
  std::span<char> room_;
};

}  // namespace tutti::abi

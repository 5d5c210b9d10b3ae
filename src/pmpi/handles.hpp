#pragma once

// MPI's types whose layout depends on the ABI. Each travels in one register, as the real type does
// on x86-64, so code that uses them is compiled once for all ABIs.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tutti::pmpi {

// Those of the library in use.
struct Widths {
  std::size_t handle = 0;
  std::uintptr_t handle_mask = 0;
  std::size_t status = 0;
  int source_in_status = 0;  // in ints; the tag and the error follow it
};
inline Widths widths;

// A communicator, datatype, request or any other object: an int or a pointer.
class Handle {
 public:
  Handle() = default;
  explicit Handle(std::uintptr_t bits) : bits_(bits) {}

  // The upper half of an int's register may hold anything. A file is a pointer in all ABIs.
  std::uintptr_t bits() const { return bits_ & widths.handle_mask; }
  std::uintptr_t bits_of_file() const { return bits_; }

  bool operator==(Handle other) const { return bits() == other.bits(); }

 private:
  std::uintptr_t bits_ = 0;
};

// A pointer to one or more handles other than files, as the library lays them out.
class Handles {
 public:
  Handles() = default;

  // For one only: an array of Handle is not laid out so.
  Handles(Handle* one) : memory_(one) {}

  static Handles in(void* memory) { return {static_cast<Handle*>(memory)}; }
  void* data() const { return memory_; }

  Handle operator[](std::size_t index) const {
    if (widths.handle == sizeof(int)) return Handle(static_cast<const unsigned*>(memory_)[index]);
    return static_cast<const Handle*>(memory_)[index];
  }
  void set(std::size_t index, Handle handle) const {
    std::memcpy(static_cast<std::byte*>(memory_) + index * widths.handle, &handle, widths.handle);
  }

 private:
  void* memory_ = nullptr;
};

// Room for a status of any ABI. An array of them has room for as many.
struct alignas(8) Status {
  std::array<int, 8> words{};
};

// A pointer to one or more statuses, as the library lays them out; or MPI_STATUS_IGNORE.
class Statuses {
 public:
  Statuses() = default;
  Statuses(Status* room) : words_(reinterpret_cast<int*>(room)) {}

  Statuses operator[](std::size_t index) const {
    return reinterpret_cast<Status*>(words_ + index * widths.status / sizeof(int));
  }
  int source() const { return words_[widths.source_in_status]; }
  int tag() const { return words_[widths.source_in_status + 1]; }
  int error() const { return words_[widths.source_in_status + 2]; }

  bool operator==(const Statuses&) const = default;

 private:
  int* words_ = nullptr;
};

}  // namespace tutti::pmpi

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace tutti::os {

// An open descriptor. Those that are made here close when a program starts, and leave no name in
// any file system. Failures throw InputError.
class File {
 public:
  File() = default;

  // Takes the result of the system call that was to do `purpose`: "make a pipe".
  File(int descriptor, const char* purpose);
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept;
  ~File();

  // Zeros, which cost nothing until they are touched.
  static File in_memory(std::uint64_t size);

  int descriptor() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

  // By which the user's other processes can open it, for as long as it is open here.
  std::string path() const;

  // Gives up the descriptor, and leaves it open.
  int release() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_ = -1;
};

struct Pipe {
  static Pipe make();

  File reading;
  File writing;
};

// The path of a descriptor of another process.
std::string path_of_descriptor(int process, int descriptor);

// All of a file that other processes map too. Null if there is no such file, or no room.
std::shared_ptr<std::byte> map_shared(const std::string& path);

}  // namespace tutti::os

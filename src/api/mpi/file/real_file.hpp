#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <tuple>

#include "api/mpi/ref.hpp"

namespace tutti::mpi {

// A file of the real machine. Every function throws an Error of the class that fits errno.
//
// A process may hold far more ranks than descriptors. So its ranks share one object for each file,
// and the file that has been idle longest gives its descriptor up until it is used again.
class RealFile : public Object {
 public:
  // The device, the inode and the access mode.
  using Identity = std::tuple<dev_t, ino_t, int>;

  // Takes the arguments of open(2).
  static Ref<RealFile> open(const std::string& path, int flags, mode_t permissions);

  RealFile(std::string path, Identity identity, int descriptor);
  ~RealFile() override;

  bool is_readable() const;

  std::int64_t size();
  void resize(std::int64_t bytes);
  void allocate(std::int64_t bytes);

  // Gives how much there was before the end of the file.
  std::int64_t read(std::int64_t at, std::span<std::byte> data);
  void write(std::int64_t at, std::span<const std::byte> data);

 private:
  struct Pool;
  static Pool& pool();
  static void make_room();

  int descriptor();
  void take(int descriptor);
  void give_up();

  std::string path_;
  Identity identity_;
  int descriptor_ = -1;
  std::list<RealFile*>::iterator place_;
};

// A path that still leads there after the rank has changed its directory.
std::string absolute_path(const std::string& path);

void remove_file(const std::string& path);

}  // namespace tutti::mpi

#include "api/mpi/file/real_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstring>
#include <map>

#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

// Opening a pipe must not hold up all the ranks.
constexpr int flags_of_every_file = O_CLOEXEC | O_NONBLOCK;

ErrorClass class_of_errno(int number) {
  switch (number) {
    case ENOENT:
      return ErrorClass::no_such_file;
    case EEXIST:
      return ErrorClass::file_exists;
    case EACCES:
    case EPERM:
      return ErrorClass::access;
    case EROFS:
      return ErrorClass::read_only;
    case ENOSPC:
      return ErrorClass::no_space;
    case EDQUOT:
      return ErrorClass::quota;
    case EBUSY:
    case ETXTBSY:
      return ErrorClass::file_in_use;
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR:
      return ErrorClass::bad_file;
    default:
      return ErrorClass::io;
  }
}

[[noreturn]] void refuse_file(const char* action, const std::string& path, int number = errno) {
  fail(class_of_errno(number), "cannot {} '{}': {}", action, path, std::strerror(number));
}

bool is_same_file(const struct stat& facts, const RealFile::Identity& identity) {
  return facts.st_dev == std::get<0>(identity) && facts.st_ino == std::get<1>(identity);
}

}  // namespace

// The files that hold a descriptor.
struct RealFile::Pool {
  std::list<RealFile*> by_last_use;
  std::map<Identity, RealFile*> by_identity;
};

RealFile::Pool& RealFile::pool() {
  static Pool& pool = *new Pool;
  return pool;
}

// Half of the descriptors are left to the program. A file that has lost its name keeps its own.
void RealFile::make_room() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  std::list<RealFile*>& files = pool().by_last_use;
  for (std::size_t left = files.size(); left > 0 && files.size() >= limit.rlim_cur / 2; --left) {
    RealFile& idle = *files.front();
    struct stat facts {};
    if (stat(idle.path_.c_str(), &facts) == 0 && is_same_file(facts, idle.identity_)) {
      idle.give_up();
    } else {
      files.splice(files.end(), files, idle.place_);
    }
  }
}

Ref<RealFile> RealFile::open(const std::string& path, int flags, mode_t permissions) {
  std::string lasting_path = absolute_path(path);
  make_room();
  const int descriptor = ::open(path.c_str(), flags | flags_of_every_file, permissions);
  if (descriptor < 0) refuse_file("open", path);
  struct stat facts {};
  fstat(descriptor, &facts);

  const Identity identity{facts.st_dev, facts.st_ino, flags & O_ACCMODE};
  const auto known = pool().by_identity.find(identity);
  if (known == pool().by_identity.end() && !S_ISDIR(facts.st_mode))
    return make_ref<RealFile>(std::move(lasting_path), identity, descriptor);
  ::close(descriptor);
  if (S_ISDIR(facts.st_mode)) refuse_file("open", path, EISDIR);
  return Ref(*known->second);
}

RealFile::RealFile(std::string path, Identity identity, int descriptor)
    : path_(std::move(path)), identity_(std::move(identity)) {
  take(descriptor);
}

RealFile::~RealFile() {
  if (descriptor_ >= 0) give_up();
}

void RealFile::take(int descriptor) {
  descriptor_ = descriptor;
  place_ = pool().by_last_use.insert(pool().by_last_use.end(), this);
  pool().by_identity[identity_] = this;
}

void RealFile::give_up() {
  ::close(std::exchange(descriptor_, -1));
  pool().by_last_use.erase(place_);
  pool().by_identity.erase(identity_);
}

int RealFile::descriptor() {
  if (descriptor_ >= 0) {
    pool().by_last_use.splice(pool().by_last_use.end(), pool().by_last_use, place_);
    return descriptor_;
  }
  make_room();
  struct stat facts {};
  if (stat(path_.c_str(), &facts) != 0 || !is_same_file(facts, identity_)) {
    fail(ErrorClass::io,
         "'{}' was moved or deleted while too many files were open to hold on to it", path_);
  }
  const int descriptor = ::open(path_.c_str(), std::get<2>(identity_) | flags_of_every_file);
  if (descriptor < 0) refuse_file("open", path_);
  take(descriptor);
  return descriptor;
}

bool RealFile::is_readable() const {
  return std::get<2>(identity_) != O_WRONLY;
}

std::int64_t RealFile::size() {
  struct stat facts {};
  if (fstat(descriptor(), &facts) != 0) refuse_file("measure", path_);
  return facts.st_size;
}

void RealFile::resize(std::int64_t bytes) {
  if (ftruncate(descriptor(), bytes) != 0) refuse_file("resize", path_);
}

void RealFile::allocate(std::int64_t bytes) {
  if (bytes == 0) return;
  if (const int error = posix_fallocate(descriptor(), 0, bytes))
    refuse_file("extend", path_, error);
}

std::int64_t RealFile::read(std::int64_t at, std::span<std::byte> data) {
  std::int64_t done = 0;
  while (done < std::ssize(data)) {
    const ssize_t got = pread(descriptor(), &data[done], data.size() - done, at + done);
    if (got == 0) break;
    if (got > 0) done += got;
    if (got < 0 && errno != EINTR) refuse_file("read", path_);
  }
  return done;
}

void RealFile::write(std::int64_t at, std::span<const std::byte> data) {
  for (std::int64_t done = 0; done < std::ssize(data);) {
    const ssize_t put = pwrite(descriptor(), &data[done], data.size() - done, at + done);
    if (put > 0) {
      done += put;
    } else if (put == 0 || errno != EINTR) {
      refuse_file("write", path_, put == 0 ? ENOSPC : errno);
    }
  }
}

std::string absolute_path(const std::string& path) {
  if (path.starts_with('/')) return path;
  std::array<char, PATH_MAX> directory{};
  if (!getcwd(directory.data(), directory.size())) refuse_file("find the directory of", path);
  return fmt::format("{}/{}", directory.data(), path);
}

void remove_file(const std::string& path) {
  if (unlink(path.c_str()) != 0) refuse_file("delete", path);
}

}  // namespace tutti::mpi

// The C library's functions that open a file, or ask about one.

#include <spawn.h>
#include <sys/socket.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "notes.hpp"
#include "place.hpp"
#include "replace.hpp"

namespace tutti::overlay {
namespace {

Links links_of_open(int flags) {
  const bool is_exclusive = (flags & O_CREAT) != 0 && (flags & O_EXCL) != 0;
  return (flags & O_NOFOLLOW) != 0 || is_exclusive ? Links::keep_last : Links::follow;
}

int flags_of_stream(std::string_view mode) {
  const auto has = [mode](char letter) { return mode.find(letter) < mode.find(','); };
  if (mode.starts_with('r')) return has('+') ? O_RDWR : O_RDONLY;
  return (has('+') ? O_RDWR : O_WRONLY) | O_CREAT | (mode.starts_with('a') ? O_APPEND : O_TRUNC) |
         (has('x') ? O_EXCL : 0);
}

// A socket's address is too short for a path in the overlay, so it goes through a descriptor of its
// folder. That stays open after bind, since the program may ask for the address and pass it on.
template <class Call>
int at_socket(const sockaddr* address, socklen_t size, bool creates, Call call) {
  if (address == nullptr || size <= sizeof(sa_family_t) || address->sa_family != AF_UNIX)
    return call(address, size);
  std::array<char, sizeof(sockaddr_un)> given{};
  std::memcpy(given.data(), address->sa_data,
              std::min<std::size_t>(size, sizeof(sockaddr_un)) - sizeof(sa_family_t));
  Place place(given.data());
  if (creates) place.create();
  if (!place.is_own()) return call(address, size);

  Journal::Path path;
  std::snprintf(path.data(), path.size(), "%s", place.path());
  char* const slash = std::strrchr(path.data(), '/');
  *slash = '\0';
  const int folder = TUTTI_NEXT(open)(path.data(), O_PATH | O_CLOEXEC);
  sockaddr_un near{AF_UNIX};
  std::snprintf(near.sun_path, sizeof near.sun_path, "/proc/%d/fd/%d/%.70s", TUTTI_NEXT(getpid)(),
                folder, slash + 1);
  const int result = call(reinterpret_cast<const sockaddr*>(&near), sizeof near);
  const KeptErrno kept;
  if (!creates || result != 0) TUTTI_NEXT(close)(folder);
  return result;
}

}  // namespace

// The mode is a variable argument, which Linux's ABIs pass like any other.
TUTTI_REPLACE(int, openat, int folder, const char* path, int flags, mode_t mode) {
  return TUTTI_NEXT(openat)(folder, Place(folder, path, links_of_open(flags)).open(flags), flags,
                            mode);
}
TUTTI_ALIAS(openat64, openat);

TUTTI_REPLACE(int, open, const char* path, int flags, mode_t mode) {
  return TUTTI_NEXT(open)(Place(path, links_of_open(flags)).open(flags), flags, mode);
}
TUTTI_ALIAS(open64, open);

// What _FORTIFY_SOURCE makes of calls without a mode.
TUTTI_ALIAS(__openat_2, openat);
TUTTI_ALIAS(__openat64_2, openat);
TUTTI_ALIAS(__open_2, open);
TUTTI_ALIAS(__open64_2, open);

TUTTI_REPLACE(int, creat, const char* path, mode_t mode) {
  return replaced_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
TUTTI_ALIAS(creat64, creat);

TUTTI_REPLACE(FILE*, fopen, const char* path, const char* mode) {
  return TUTTI_NEXT(fopen)(Place(path).open(flags_of_stream(mode)), mode);
}
TUTTI_ALIAS(fopen64, fopen);

TUTTI_REPLACE(FILE*, freopen, const char* path, const char* mode, FILE* stream) {
  return TUTTI_NEXT(freopen)(Place(path).open(flags_of_stream(mode)), mode, stream);
}
TUTTI_ALIAS(freopen64, freopen);

TUTTI_REPLACE(int, posix_spawn_file_actions_addopen, posix_spawn_file_actions_t* actions,
              int descriptor, const char* path, int flags, mode_t mode) {
  return TUTTI_NEXT(posix_spawn_file_actions_addopen)(actions, descriptor, Place(path).open(flags),
                                                      flags, mode);
}

TUTTI_REPLACE(int, bind, int socket, const sockaddr* address, socklen_t size) {
  return at_socket(address, size, true, [socket](const sockaddr* place, socklen_t bytes) {
    return TUTTI_NEXT(bind)(socket, place, bytes);
  });
}

TUTTI_REPLACE(int, connect, int socket, const sockaddr* address, socklen_t size) {
  return at_socket(address, size, false, [socket](const sockaddr* place, socklen_t bytes) {
    return TUTTI_NEXT(connect)(socket, place, bytes);
  });
}

TUTTI_REPLACE(int, fstatat, int folder, const char* path, struct stat* status, int flags) {
  return TUTTI_NEXT(fstatat)(folder, Place(folder, path, links_for(flags)).learn(Aspect::status),
                             status, flags);
}
TUTTI_ALIAS(fstatat64, fstatat);

TUTTI_REPLACE(int, stat, const char* path, struct stat* status) {
  return replaced_fstatat(AT_FDCWD, path, status, 0);
}
TUTTI_ALIAS(stat64, stat);

TUTTI_REPLACE(int, lstat, const char* path, struct stat* status) {
  return replaced_fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
TUTTI_ALIAS(lstat64, lstat);

// Programs built for a glibc before 2.33 call these three.
TUTTI_REPLACE(int, __fxstatat, int, int folder, const char* path, struct stat* status, int flags) {
  return replaced_fstatat(folder, path, status, flags);
}
TUTTI_ALIAS(__fxstatat64, __fxstatat);

TUTTI_REPLACE(int, __xstat, int, const char* path, struct stat* status) {
  return replaced_stat(path, status);
}
TUTTI_ALIAS(__xstat64, __xstat);

TUTTI_REPLACE(int, __lxstat, int, const char* path, struct stat* status) {
  return replaced_lstat(path, status);
}
TUTTI_ALIAS(__lxstat64, __lxstat);

TUTTI_REPLACE(int, statx, int folder, const char* path, int flags, unsigned mask,
              struct statx* status) {
  return TUTTI_NEXT(statx)(folder, Place(folder, path, links_for(flags)).learn(Aspect::status),
                           flags, mask, status);
}

TUTTI_REPLACE(int, faccessat, int folder, const char* path, int mode, int flags) {
  return TUTTI_NEXT(faccessat)(folder, Place(folder, path, links_for(flags)).learn(Aspect::kind),
                               mode, flags);
}

TUTTI_REPLACE(int, access, const char* path, int mode) {
  return TUTTI_NEXT(access)(Place(path).learn(Aspect::kind), mode);
}

TUTTI_REPLACE(int, euidaccess, const char* path, int mode) {
  return replaced_faccessat(AT_FDCWD, path, mode, AT_EACCESS);
}
TUTTI_ALIAS(eaccess, euidaccess);

TUTTI_REPLACE(ssize_t, readlinkat, int folder, const char* path, char* target, size_t size) {
  return TUTTI_NEXT(readlinkat)(folder, Place(folder, path, Links::keep_last).learn(Aspect::kind),
                                target, size);
}

TUTTI_REPLACE(ssize_t, readlink, const char* path, char* target, size_t size) {
  return replaced_readlinkat(AT_FDCWD, path, target, size);
}
TUTTI_ALIAS(__readlink_chk, readlink);

// For a file of the run's own, it gives the path in the overlay, which leads to the same file.
TUTTI_REPLACE(char*, realpath, const char* path, char* resolved) {
  return TUTTI_NEXT(realpath)(Place(path).learn(Aspect::kind), resolved);
}
TUTTI_ALIAS(__realpath_chk, realpath);

TUTTI_REPLACE(char*, canonicalize_file_name, const char* path) {
  return replaced_realpath(path, nullptr);
}

TUTTI_REPLACE(int, chdir, const char* path) {
  return TUTTI_NEXT(chdir)(Place(path).learn(Aspect::kind));
}

TUTTI_REPLACE(int, statfs, const char* path, struct statfs* status) {
  return TUTTI_NEXT(statfs)(Place(path).learn(Aspect::kind), status);
}
TUTTI_ALIAS(statfs64, statfs);

TUTTI_REPLACE(int, statvfs, const char* path, struct statvfs* status) {
  return TUTTI_NEXT(statvfs)(Place(path).learn(Aspect::kind), status);
}
TUTTI_ALIAS(statvfs64, statvfs);

TUTTI_REPLACE(long, pathconf, const char* path, int name) {
  return TUTTI_NEXT(pathconf)(Place(path).learn(Aspect::kind), name);
}

TUTTI_REPLACE(ssize_t, getxattr, const char* path, const char* name, void* value, size_t size) {
  return TUTTI_NEXT(getxattr)(Place(path).learn(Aspect::kind), name, value, size);
}

TUTTI_REPLACE(ssize_t, lgetxattr, const char* path, const char* name, void* value, size_t size) {
  return TUTTI_NEXT(lgetxattr)(Place(path, Links::keep_last).learn(Aspect::kind), name, value,
                               size);
}

TUTTI_REPLACE(ssize_t, listxattr, const char* path, char* names, size_t size) {
  return TUTTI_NEXT(listxattr)(Place(path).learn(Aspect::kind), names, size);
}

TUTTI_REPLACE(ssize_t, llistxattr, const char* path, char* names, size_t size) {
  return TUTTI_NEXT(llistxattr)(Place(path, Links::keep_last).learn(Aspect::kind), names, size);
}

}  // namespace tutti::overlay

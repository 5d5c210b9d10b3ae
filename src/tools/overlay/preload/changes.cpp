// The C library's functions that make, move, remove or alter a file without opening it.

#include <sys/random.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "folders.hpp"
#include "place.hpp"
#include "replace.hpp"

namespace tutti::overlay {
namespace {

int fail_with(int error) {
  errno = error;
  return -1;
}

// Fills in the XXXXXX of a temporary file's name until `make` finds nothing there.
template <class Make>
int make_unique_name(char* pattern, int suffix_size, Make make) {
  constexpr std::string_view blank = "XXXXXX";
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  const auto start = static_cast<ssize_t>(std::strlen(pattern) - blank.size()) - suffix_size;
  if (start < 0 || suffix_size < 0 || !std::string_view(pattern + start).starts_with(blank))
    return fail_with(EINVAL);
  while (true) {
    std::array<unsigned char, blank.size()> random{};
    if (getrandom(random.data(), random.size(), 0) < 0) return -1;
    for (std::size_t at = 0; at < random.size(); ++at)
      pattern[start + at] = letters[random[at] % letters.size()];
    const int result = make(Place(pattern, Links::keep_last).create());
    if (result >= 0 || errno != EEXIST) return result;
  }
}

}  // namespace

TUTTI_REPLACE(int, mkdirat, int folder, const char* path, mode_t mode) {
  return TUTTI_NEXT(mkdirat)(folder, Place(folder, path, Links::keep_last).create(), mode);
}

TUTTI_REPLACE(int, mkdir, const char* path, mode_t mode) {
  return replaced_mkdirat(AT_FDCWD, path, mode);
}

TUTTI_REPLACE(int, mknodat, int folder, const char* path, mode_t mode, dev_t device) {
  return TUTTI_NEXT(mknodat)(folder, Place(folder, path, Links::keep_last).create(), mode, device);
}

TUTTI_REPLACE(int, mknod, const char* path, mode_t mode, dev_t device) {
  return replaced_mknodat(AT_FDCWD, path, mode, device);
}

TUTTI_REPLACE(int, mkfifoat, int folder, const char* path, mode_t mode) {
  return replaced_mknodat(folder, path, mode | S_IFIFO, 0);
}

TUTTI_REPLACE(int, mkfifo, const char* path, mode_t mode) {
  return replaced_mkfifoat(AT_FDCWD, path, mode);
}

TUTTI_REPLACE(int, symlinkat, const char* target, int folder, const char* path) {
  return TUTTI_NEXT(symlinkat)(target, folder, Place(folder, path, Links::keep_last).create());
}

TUTTI_REPLACE(int, symlink, const char* target, const char* path) {
  return replaced_symlinkat(target, AT_FDCWD, path);
}

TUTTI_REPLACE(int, linkat, int from_folder, const char* from, int to_folder, const char* to,
              int flags) {
  const Links links = (flags & AT_SYMLINK_FOLLOW) != 0 ? Links::follow : Links::keep_last;
  return TUTTI_NEXT(linkat)(from_folder, Place(from_folder, from, links).change(), to_folder,
                            Place(to_folder, to, Links::keep_last).create(), flags);
}

TUTTI_REPLACE(int, link, const char* from, const char* to) {
  return replaced_linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

TUTTI_REPLACE(int, mkostemps, char* pattern, int suffix_size, int flags) {
  return make_unique_name(pattern, suffix_size, [flags](const char* path) {
    return TUTTI_NEXT(open)(path, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
  });
}
TUTTI_ALIAS(mkostemps64, mkostemps);

TUTTI_REPLACE(int, mkstemps, char* pattern, int suffix_size) {
  return replaced_mkostemps(pattern, suffix_size, 0);
}
TUTTI_ALIAS(mkstemps64, mkstemps);

TUTTI_REPLACE(int, mkostemp, char* pattern, int flags) {
  return replaced_mkostemps(pattern, 0, flags);
}
TUTTI_ALIAS(mkostemp64, mkostemp);

TUTTI_REPLACE(int, mkstemp, char* pattern) {
  return replaced_mkostemps(pattern, 0, 0);
}
TUTTI_ALIAS(mkstemp64, mkstemp);

TUTTI_REPLACE(char*, mkdtemp, char* pattern) {
  const auto make = [](const char* path) { return TUTTI_NEXT(mkdir)(path, 0700); };
  return make_unique_name(pattern, 0, make) == 0 ? pattern : nullptr;
}

TUTTI_REPLACE(int, unlinkat, int folder, const char* path, int flags) {
  Place place(folder, path, Links::keep_last);
  const bool is_folder = place.kind() == Kind::folder;
  if (is_folder == ((flags & AT_REMOVEDIR) != 0)) {
    if (is_folder && has_entries(place)) return fail_with(ENOTEMPTY);
    place.discard();
  }
  return TUTTI_NEXT(unlinkat)(folder, place.path(), flags);
}

TUTTI_REPLACE(int, unlink, const char* path) {
  return replaced_unlinkat(AT_FDCWD, path, 0);
}

TUTTI_REPLACE(int, rmdir, const char* path) {
  return replaced_unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

TUTTI_REPLACE(int, remove, const char* path) {
  if (replaced_unlink(path) == 0) return 0;
  return errno == EISDIR ? replaced_rmdir(path) : -1;
}

TUTTI_REPLACE(int, renameat2, int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) {
  Place source(from_folder, from, Links::keep_last);
  Place target(to_folder, to, Links::keep_last);
  source.move();
  if (source.kind() == Kind::missing) return fail_with(ENOENT);
  if ((flags & RENAME_EXCHANGE) != 0) {
    target.move();
  } else if ((flags & RENAME_NOREPLACE) != 0) {
    target.create();
  } else if (target.kind() == Kind::folder && source.kind() != Kind::folder) {
    target.learn(Aspect::kind);
  } else if (target.kind() == Kind::folder && has_entries(target)) {
    return fail_with(ENOTEMPTY);
  } else if (source.kind() == Kind::folder && target.kind() == Kind::file) {
    return fail_with(ENOTDIR);
  } else if (!target.is_same_as(source)) {
    target.discard();
  } else {
    return 0;
  }
  return TUTTI_NEXT(renameat2)(from_folder, source.path(), to_folder, target.path(), flags);
}

TUTTI_REPLACE(int, renameat, int from_folder, const char* from, int to_folder, const char* to) {
  return replaced_renameat2(from_folder, from, to_folder, to, 0);
}

TUTTI_REPLACE(int, rename, const char* from, const char* to) {
  return replaced_renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

TUTTI_REPLACE(int, truncate, const char* path, off_t size) {
  return TUTTI_NEXT(truncate)(Place(path).change(), size);
}
TUTTI_ALIAS(truncate64, truncate);

TUTTI_REPLACE(int, fchmodat, int folder, const char* path, mode_t mode, int flags) {
  return TUTTI_NEXT(fchmodat)(folder, Place(folder, path, links_for(flags)).change(), mode, flags);
}

TUTTI_REPLACE(int, chmod, const char* path, mode_t mode) {
  return replaced_fchmodat(AT_FDCWD, path, mode, 0);
}

TUTTI_REPLACE(int, fchownat, int folder, const char* path, uid_t owner, gid_t group, int flags) {
  return TUTTI_NEXT(fchownat)(folder, Place(folder, path, links_for(flags)).change(), owner, group,
                              flags);
}

TUTTI_REPLACE(int, chown, const char* path, uid_t owner, gid_t group) {
  return replaced_fchownat(AT_FDCWD, path, owner, group, 0);
}

TUTTI_REPLACE(int, lchown, const char* path, uid_t owner, gid_t group) {
  return replaced_fchownat(AT_FDCWD, path, owner, group, AT_SYMLINK_NOFOLLOW);
}

TUTTI_REPLACE(int, utimensat, int folder, const char* path, const timespec* times, int flags) {
  return TUTTI_NEXT(utimensat)(folder, Place(folder, path, links_for(flags)).change(), times,
                               flags);
}

TUTTI_REPLACE(int, utimes, const char* path, const timeval* times) {
  return TUTTI_NEXT(utimes)(Place(path).change(), times);
}

TUTTI_REPLACE(int, utime, const char* path, const utimbuf* times) {
  return TUTTI_NEXT(utime)(Place(path).change(), times);
}

TUTTI_REPLACE(int, setxattr, const char* path, const char* name, const void* value, size_t size,
              int flags) {
  return TUTTI_NEXT(setxattr)(Place(path).change(), name, value, size, flags);
}

TUTTI_REPLACE(int, removexattr, const char* path, const char* name) {
  return TUTTI_NEXT(removexattr)(Place(path).change(), name);
}

}  // namespace tutti::overlay

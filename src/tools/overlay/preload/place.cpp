#include "place.hpp"

#include <dirent.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "notes.hpp"
#include "replace.hpp"

namespace tutti::overlay {
namespace {

using Path = Journal::Path;

Kind kind_at(const char* path) {
  struct stat status {};
  return TUTTI_NEXT(lstat)(path, &status) == 0 ? kind_of(status.st_mode) : Kind::missing;
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool put(Path& path, std::size_t at, std::string_view text) {
  if (at + text.size() >= path.size()) return false;
  std::memmove(&path[at], text.data(), text.size());
  path[at + text.size()] = '\0';
  return true;
}

bool find_folder(int folder, Path& path) {
  if (folder == AT_FDCWD) return TUTTI_NEXT(getcwd)(path.data(), path.size()) != nullptr;
  std::array<char, 32> link{"/proc/self/fd/"};
  std::to_chars(&link[std::strlen(link.data())], &link.back(), folder);
  const ssize_t size = TUTTI_NEXT(readlink)(link.data(), path.data(), path.size() - 1);
  return size > 0 && put(path, size, "") && path[0] == '/';
}

bool make_absolute(int folder, std::string_view path, Path& whole) {
  if (path.starts_with('/')) return put(whole, 0, path);
  if (!find_folder(folder, whole)) return false;
  const std::size_t size = std::strlen(whole.data());
  return put(whole, size, "/") && put(whole, size + 1, path);
}

// The link's target takes the place of what has been walked. Gives the new rest.
std::string_view with_target(const char* link, std::string_view rest, Path& whole) {
  char* const kept = &whole.back() - rest.size();
  std::memmove(kept, rest.data(), rest.size());
  const ssize_t size = TUTTI_NEXT(readlink)(link, whole.data(), kept - whole.data());
  if (size <= 0 || !put(whole, size, {kept, rest.size()})) return {};
  return whole.data();
}

bool copy_file(const char* from, const char* to, const struct stat& status, bool with_contents) {
  const int copy = TUTTI_NEXT(open)(to, O_WRONLY | O_CREAT | O_CLOEXEC, status.st_mode & 0777);
  if (copy < 0) return false;
  ssize_t sent = 0;
  if (with_contents) {
    constexpr std::size_t chunk = 1 << 30;
    const int original = TUTTI_NEXT(open)(from, O_RDONLY | O_CLOEXEC);
    // The first shares the blocks where the file system can, and the second works between any two.
    while (copy_file_range(original, nullptr, copy, nullptr, chunk, 0) > 0) {
    }
    do {
      sent = sendfile(copy, original, nullptr, chunk);
    } while (sent > 0 || (sent < 0 && errno == EINTR));
    TUTTI_NEXT(close)(original);
    const std::array times{never_read, status.st_mtim};
    futimens(copy, times.data());
  }
  return TUTTI_NEXT(close)(copy) == 0 && sent == 0;
}

bool copy_link(const char* from, const char* to) {
  Path target;
  const ssize_t size = TUTTI_NEXT(readlink)(from, target.data(), target.size() - 1);
  return size > 0 && put(target, size, "") && TUTTI_NEXT(symlink)(target.data(), to) == 0;
}

}  // namespace

Place::Place(int folder, const char* path, Links links) : given_(path) {
  if (journal() == nullptr || path == nullptr || *path == '\0') return;
  if (journal()->table.is_full()) give_up("the run uses too many files to keep it apart");
  const KeptErrno kept;
  root_size_ = std::strlen(journal()->root.data());
  put(buffer_, 0, journal()->root.data());
  Path whole;
  if (make_absolute(folder, path, whole))
    walk(whole, links);
  else
    note(Aspect::unseen, "a path that is too long");
}

// As Linux would, but each step looks in the overlay first.
void Place::walk(Path& whole, Links links) {
  std::string_view rest = whole.data();
  if (is_within(rest, journal()->root.data())) {
    rest.remove_prefix(root_size_);
    is_diverted_ = true;
  } else if (is_within(rest, journal()->folder.data())) {
    return;
  }
  constexpr int most_links = 40;
  for (int followed = 0; rest.find_first_not_of('/') != std::string_view::npos;) {
    if (kind_ != Kind::folder) {
      is_covered_ = true;
      learn(Aspect::kind);
      is_reachable_ = false;
      kind_ = Kind::missing;
      put(buffer_, root_size_ + size_, rest);
      return;
    }
    rest.remove_prefix(rest.find_first_not_of('/'));
    const std::string_view entry(rest.data(), std::min(rest.find('/'), rest.size()));
    rest.remove_prefix(entry.size());
    if (entry == "..") step_out();
    if (entry == "." || entry == "..") continue;
    if (!step_into(entry)) {
      is_diverted_ = is_diverted_ && put(buffer_, root_size_ + size_, rest);
      return;
    }
    if (kind_ != Kind::link || (rest.empty() && links == Links::keep_last)) continue;

    if (!is_own_) note(Aspect::kind, name());
    rest = with_target(is_own_ ? in_overlay() : real(), rest, whole);
    if (rest.empty() || ++followed > most_links) return;
    step_out();
    if (is_within(rest, journal()->root.data())) rest.remove_prefix(root_size_);
    if (rest.starts_with('/')) cut_to(0);
  }
  is_covered_ = true;
}

// False if the rest is none of the overlay's business.
bool Place::step_into(std::string_view entry) {
  if (!put(buffer_, root_size_ + size_, "/") || !put(buffer_, root_size_ + size_ + 1, entry)) {
    note(Aspect::unseen, "a path that is too long");
    return false;
  }
  size_ += 1 + entry.size();
  if (is_outside()) return false;

  const Marks found = is_own_ ? 0 : marks();
  if ((found & own) != 0) own_from_ = size_;
  is_own_ = own_from_ != 0;
  is_hidden_ = !is_own_ && (found & hidden) != 0;
  if (is_own_ || is_hidden_) {
    is_diverted_ = true;
    kind_ = is_own_ ? kind_at(in_overlay()) : Kind::missing;
    return true;
  }
  kind_ = static_cast<Kind>(found & kind_marks);
  if (kind_ != Kind::unknown) return true;

  // Only folders are remembered: they are passed again and again, and do not come and go.
  kind_ = kind_at(real());
  if (kind_ == Kind::folder) journal()->table.add(hash_of(name()), static_cast<Marks>(kind_));
  return true;
}

void Place::step_out() {
  cut_to(size_ == 0 ? 0 : name().rfind('/'));
}

void Place::cut_to(std::size_t size) {
  size_ = size;
  buffer_[root_size_ + size_] = '\0';
  kind_ = Kind::folder;
  if (size_ < own_from_) own_from_ = 0;
  is_own_ = own_from_ != 0;
}

bool Place::is_outside() const {
  const std::string_view path = name();
  return path == "/proc" || path == "/sys" || path == journal()->folder.data() ||
         (path.starts_with("/dev/") && !is_within(path, "/dev/shm"));
}

Marks Place::marks() const {
  return journal()->table.marks(hash_of(name()));
}

const char* Place::path() const {
  if (!is_diverted_) return given_;
  return is_own_ || is_hidden_ ? in_overlay() : real();
}

bool Place::has_two_layers() const {
  return is_covered_ && !is_own_ && (marks() & differs_inside) != 0;
}

const char* Place::learn(Aspect aspect) {
  if (!is_covered_ || !is_reachable_ || size_ == 0) return path();
  if (aspect == Aspect::contents && kind_ == Kind::special && !is_own_) {
    note(Aspect::unseen, name());
  } else if (!is_own_) {
    note(kind_ == Kind::file || aspect == Aspect::entries ? aspect : Aspect::kind, name());
  } else if (aspect == Aspect::entries) {
    note(aspect, name());
  } else if (kind_ == Kind::missing && size_ > own_from_) {
    // The run has made the folder. Had that been there, this might have been in it.
    const KeptErrno kept;
    if (kind_at(real()) == Kind::missing) note(Aspect::kind, name());
  }
  return path();
}

const char* Place::open(int flags) {
  const int access = flags & O_ACCMODE;
  if (!is_covered_ && access == O_RDONLY && given_ != nullptr) {
    const std::string_view given = given_;
    if (given.starts_with("/dev/fd/") || given.starts_with("/proc/self/fd/"))
      note(Aspect::unseen, given);
    if (given == "/proc/self/environ") note(Aspect::variables, "");
  }
  if (!is_covered_ || !is_reachable_) return path();
  if ((flags & O_PATH) != 0) return learn(Aspect::status);
  if (kind_ != Kind::file && kind_ != Kind::missing)
    return learn(access == O_WRONLY ? Aspect::kind : Aspect::contents);
  if (kind_ == Kind::missing && (flags & O_CREAT) == 0) return learn(Aspect::kind);
  if ((flags & O_EXCL) != 0 && (flags & O_CREAT) != 0) return create();
  if ((flags & O_TRUNC) != 0) return kind_ == Kind::file ? alter(Contents::dropped) : discard();
  if (access == O_RDONLY && kind_ == Kind::file) return learn(Aspect::contents);

  // A log that is only added to is shared by all runs.
  const bool only_adds = access == O_WRONLY && (flags & O_APPEND) != 0;
  if (only_adds && !is_own_ && !is_hidden_ && (marks() & entered(Aspect::contents)) == 0) {
    note(Aspect::appended, name());
    return path();
  }
  return kind_ == Kind::file ? change() : create();
}

const char* Place::change() {
  if (kind_ != Kind::file) return learn(Aspect::kind);
  learn(Aspect::copy);
  return alter(Contents::copied);
}

// Without the right to, the real call is left to fail.
const char* Place::alter(Contents contents) {
  const KeptErrno kept;
  if (!is_covered_ || is_own_) return path();
  if (TUTTI_NEXT(access)(real(), W_OK) != 0) return learn(Aspect::kind);
  take(contents);
  return path();
}

const char* Place::create() {
  learn(Aspect::kind);
  if (kind_ == Kind::missing && may_change_folder()) take(Contents::dropped);
  return path();
}

const char* Place::move() {
  learn(kind_ == Kind::folder ? Aspect::entries : Aspect::contents);
  if (kind_ != Kind::missing && may_change_folder()) take(Contents::copied);
  return path();
}

const char* Place::discard() {
  if (may_change_folder()) take(Contents::dropped);
  return path();
}

bool Place::may_change_folder() {
  if (!is_covered_ || !is_reachable_ || is_own_ || size_ == 0) return false;
  const KeptErrno kept;
  char& slash = buffer_[root_size_ + name().rfind('/')];
  slash = '\0';
  const bool may = TUTTI_NEXT(access)(*real() == '\0' ? "/" : real(), W_OK) == 0;
  slash = '/';
  return may;
}

// From now on the run has this path to itself.
void Place::take(Contents contents) {
  const KeptErrno kept;
  if (kind_ == Kind::folder && contents == Contents::copied) take_entries();
  const JournalLock lock;
  struct stat status {};
  if ((marks() & own) == 0) {
    make_parents();
    bool is_made = true;
    if (kind_ == Kind::folder) {
      is_made = TUTTI_NEXT(mkdir)(in_overlay(), 0777) == 0 || errno == EEXIST;
    } else if (kind_ == Kind::link) {
      is_made = copy_link(real(), in_overlay());
    } else if (kind_ != Kind::missing && TUTTI_NEXT(lstat)(real(), &status) == 0) {
      is_made = kind_ == Kind::special
                    ? TUTTI_NEXT(mkfifo)(in_overlay(), status.st_mode & 0777) == 0
                    : copy_file(real(), in_overlay(), status, contents == Contents::copied);
    }
    if (!is_made) give_up("cannot give the run its own copy of ", name());
    journal()->table.set_apart(name(), own);
  }
  is_own_ = is_diverted_ = true;
}

void Place::take_entries() {
  DIR* const folder = TUTTI_NEXT(opendir)(real());
  if (folder == nullptr) give_up("cannot give the run its own copy of ", name());
  while (const dirent* const entry = TUTTI_NEXT(readdir)(folder)) {
    const std::string_view entry_name = entry->d_name;
    if (entry_name != "." && entry_name != "..")
      Place(dirfd(folder), entry->d_name, Links::keep_last).move();
  }
  TUTTI_NEXT(closedir)(folder);
}

void Place::make_parents() {
  char& last_slash = buffer_[root_size_ + name().rfind('/')];
  last_slash = '\0';
  const bool exist = kind_at(in_overlay()) == Kind::folder;
  last_slash = '/';
  for (std::size_t at = root_size_; !exist && at < root_size_ + size_; ++at) {
    if (buffer_[at] != '/') continue;
    buffer_[at] = '\0';
    TUTTI_NEXT(mkdir)(in_overlay(), 0777);
    buffer_[at] = '/';
  }
}

}  // namespace tutti::overlay

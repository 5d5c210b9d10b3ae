#pragma once

#include <fcntl.h>

#include <cstddef>
#include <string_view>

#include "tools/overlay/journal.hpp"

namespace tutti::overlay {

enum class Links : bool { keep_last, follow };

inline Links links_for(int flags) {
  return (flags & AT_SYMLINK_NOFOLLOW) != 0 ? Links::keep_last : Links::follow;
}

// Where a path leads under the overlay: to the run's own file if it has one, or else to the real
// one. A replaced function says what it is about to do there, and passes `path()` on.
class Place {
 public:
  // `folder` is as for openat, and stays right for `path()`.
  Place(int folder, const char* path, Links links = Links::follow);
  explicit Place(const char* path, Links links = Links::follow) : Place(AT_FDCWD, path, links) {}
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;

  const char* path() const;

  // These give `path()`.
  const char* learn(Aspect aspect);
  const char* open(int flags);
  const char* change();   // a file's contents or status
  const char* create();   // where nothing may be yet
  const char* move();     // with all that is in it
  const char* discard();  // to remove or replace it

  Kind kind() const { return kind_; }
  bool is_own() const { return is_own_; }
  bool is_covered() const { return is_covered_; }
  bool is_same_as(const Place& other) const { return is_covered_ && name() == other.name(); }

  // Whether it is a real folder whose entries the run sees otherwise.
  bool has_two_layers() const;

  // Absolute and without links, as the program would know it. It is empty for "/".
  std::string_view name() const { return {buffer_.data() + root_size_, size_}; }
  const char* in_overlay() const { return buffer_.data(); }

 private:
  enum class Contents : bool { dropped, copied };

  void walk(Journal::Path& whole, Links links);
  bool step_into(std::string_view entry);
  void step_out();
  void cut_to(std::size_t size);
  bool is_outside() const;

  const char* real() const { return size_ == 0 ? "/" : name().data(); }
  Marks marks() const;
  const char* alter(Contents contents);
  bool may_change_folder();
  void take(Contents contents);
  void take_entries();
  void make_parents();

  const char* given_;
  Journal::Path buffer_;  // the overlay's root, and then the name
  std::size_t root_size_ = 0;
  std::size_t size_ = 0;
  std::size_t own_from_ = 0;  // the size of the name's first part that is own
  Kind kind_ = Kind::folder;
  bool is_covered_ = false;   // not a device, nor in /proc, nor one of Tutti's files
  bool is_reachable_ = true;  // its folder exists
  bool is_own_ = false;
  bool is_hidden_ = false;
  bool is_diverted_ = false;  // the given path would lead elsewhere
};

}  // namespace tutti::overlay

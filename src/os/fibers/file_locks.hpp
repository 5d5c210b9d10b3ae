#pragma once

#include <fcntl.h>
#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace tutti::os {

class Fibers;

// One rank's locks on files. To Linux all ranks are one owner of POSIX's record locks, so a rank
// takes them as the locks of an opening of the file that is its own. A rank that meets another's
// lock stands by until that rank gives something up.
class FileLocks {
 public:
  explicit FileLocks(Fibers& fibers);
  FileLocks(const FileLocks&) = delete;
  FileLocks& operator=(const FileLocks&) = delete;
  ~FileLocks();

  // Whether this command of fcntl is about locks.
  static bool is_command(int command);

  // As flock and fcntl.
  int lock_whole(int descriptor, int operation);
  int control(int descriptor, int command, struct flock& region);

  bool covers(int descriptor) const;
  int close(int descriptor, const std::function<int()>& close);

 private:
  using FileId = std::pair<dev_t, ino_t>;

  struct Held {
    int for_records = -1;       // the rank's own opening
    std::set<int> descriptors;  // the program's, with locks that belong to them
  };

  struct Contest {
    std::set<int> holders;
    std::vector<int> waiters;
  };

  static std::optional<FileId> id_of(int descriptor);

  int control_records(FileId file, int descriptor, int command, struct flock& region);
  int set_region(FileId file, int descriptor, bool waits, const struct flock& region);
  std::optional<int> other_holder(FileId file) const;
  bool stand_by(FileId file);
  void drop_records(FileId file);
  void note_change(FileId file);

  static inline std::map<FileId, Contest> contests_;

  Fibers& fibers_;
  int rank_;
  std::map<FileId, Held> held_;
};

}  // namespace tutti::os

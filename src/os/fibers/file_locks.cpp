#include "os/fibers/file_locks.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string>

#include "os/fibers/fibers.hpp"
#include "os/fibers/process.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

// The program may lock the file later through a descriptor with more rights than this one.
int open_again(int descriptor) {
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  const int own = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  return own >= 0 ? own : TUTTI_REAL(fcntl)(descriptor, F_DUPFD_CLOEXEC, standard_descriptors);
}

bool is_opened_for(int descriptor, int lock_type) {
  const int mode = TUTTI_REAL(fcntl)(descriptor, F_GETFL) & O_ACCMODE;
  return !(lock_type == F_WRLCK && mode == O_RDONLY) && !(lock_type == F_RDLCK && mode == O_WRONLY);
}

// The locks of an opening have no process id.
bool is_held_by_a_process(int descriptor, struct flock region) {
  return TUTTI_REAL(fcntl)(descriptor, F_OFD_GETLK, &region) == 0 && region.l_type != F_UNLCK &&
         region.l_pid > 0;
}

}  // namespace

FileLocks::FileLocks(Fibers& fibers) : fibers_(fibers), rank_(fibers.running()) {}

// A process that ends writes its streams out, and then loses its locks.
FileLocks::~FileLocks() {
  if (!held_.empty()) std::fflush(nullptr);
  while (!held_.empty()) {
    const FileId file = held_.begin()->first;
    for (const int descriptor : std::exchange(held_[file].descriptors, {})) {
      struct flock all = {.l_type = F_UNLCK};
      TUTTI_REAL(fcntl)(descriptor, F_OFD_SETLK, &all);
      TUTTI_REAL(flock)(descriptor, LOCK_UN);
    }
    drop_records(file);
    note_change(file);
  }
}

bool FileLocks::is_command(int command) {
  return command == F_GETLK || command == F_SETLK || command == F_SETLKW ||
         command == F_OFD_SETLK || command == F_OFD_SETLKW;
}

std::optional<FileLocks::FileId> FileLocks::id_of(int descriptor) {
  struct stat file {};
  if (fstat(descriptor, &file) != 0) return std::nullopt;
  return FileId{file.st_dev, file.st_ino};
}

int FileLocks::lock_whole(int descriptor, int operation) {
  const std::optional<FileId> file = id_of(descriptor);
  if (!file) return -1;
  // Linux drops the old lock before it takes a new one.
  if (held_[*file].descriptors.erase(descriptor) > 0) note_change(*file);
  int result = 0;
  while ((result = TUTTI_REAL(flock)(descriptor, operation | LOCK_NB)) != 0 &&
         errno == EWOULDBLOCK && (operation & LOCK_NB) == 0) {
    if (!stand_by(*file) && (result = TUTTI_REAL(flock)(descriptor, operation)) != 0) break;
  }
  if (result == 0 && (operation & LOCK_UN) == 0) {
    held_[*file].descriptors.insert(descriptor);
    contests_[*file].holders.insert(rank_);
  }
  return result;
}

int FileLocks::control(int descriptor, int command, struct flock& region) {
  const std::optional<FileId> file = id_of(descriptor);
  if (!file) return -1;
  if (command != F_OFD_SETLK && command != F_OFD_SETLKW)
    return control_records(*file, descriptor, command, region);
  held_[*file].descriptors.insert(descriptor);
  return set_region(*file, descriptor, command == F_OFD_SETLKW, region);
}

int FileLocks::control_records(FileId file, int descriptor, int command, struct flock& region) {
  if (command != F_GETLK && !is_opened_for(descriptor, region.l_type)) {
    errno = EBADF;
    return -1;
  }
  int& own = held_[file].for_records;
  if (own < 0 && (own = open_again(descriptor)) < 0) {
    errno = ENOLCK;
    return -1;
  }

  struct flock wanted = region;
  wanted.l_pid = 0;
  if (wanted.l_whence == SEEK_CUR) {
    wanted.l_whence = SEEK_SET;
    wanted.l_start += std::max<off_t>(lseek(descriptor, 0, SEEK_CUR), 0);
  }
  if (command != F_GETLK) return set_region(file, own, command == F_SETLKW, wanted);

  if (TUTTI_REAL(fcntl)(own, F_OFD_GETLK, &wanted) != 0) return -1;
  if (const std::optional<int> holder = other_holder(file); holder && wanted.l_pid < 0)
    wanted.l_pid = Process::id_of(*holder);
  if (wanted.l_type == F_UNLCK)
    region.l_type = F_UNLCK;
  else
    region = wanted;
  return 0;
}

int FileLocks::set_region(FileId file, int descriptor, bool waits, const struct flock& region) {
  while (TUTTI_REAL(fcntl)(descriptor, F_OFD_SETLK, &region) != 0) {
    if (errno != EAGAIN || !waits) return -1;
    if (!is_held_by_a_process(descriptor, region) && stand_by(file)) continue;
    if (TUTTI_REAL(fcntl)(descriptor, F_OFD_SETLKW, &region) != 0) return -1;
  }
  if (region.l_type != F_UNLCK) contests_[file].holders.insert(rank_);
  if (region.l_type != F_WRLCK) note_change(file);
  return 0;
}

std::optional<int> FileLocks::other_holder(FileId file) const {
  const auto contest = contests_.find(file);
  if (contest == contests_.end()) return std::nullopt;
  for (const int holder : contest->second.holders) {
    if (holder != rank_) return holder;
  }
  return std::nullopt;
}

// False if the lock is no rank's: then the wait is for the real world.
bool FileLocks::stand_by(FileId file) {
  if (!other_holder(file)) return false;
  contests_[file].waiters.push_back(rank_);
  fibers_.listener().stand_by();
  return true;
}

bool FileLocks::covers(int descriptor) const {
  const std::optional<FileId> file = held_.empty() ? std::nullopt : id_of(descriptor);
  return file && held_.contains(*file);
}

// Closing any descriptor of a file gives up all the records.
int FileLocks::close(int descriptor, const std::function<int()>& close) {
  const std::optional<FileId> file = id_of(descriptor);
  const int result = close();
  if (!file) return result;
  const int error = errno;
  held_[*file].descriptors.erase(descriptor);
  drop_records(*file);
  note_change(*file);
  errno = error;
  return result;
}

void FileLocks::drop_records(FileId file) {
  const int own = std::exchange(held_[file].for_records, -1);
  if (own < 0) return;
  struct flock all = {.l_type = F_UNLCK};
  TUTTI_REAL(fcntl)(own, F_OFD_SETLK, &all);
  TUTTI_REAL(close)(own);
}

// The rank holds less of the file than before, so those that wait try again.
void FileLocks::note_change(FileId file) {
  Contest& contest = contests_[file];
  for (const int waiter : std::exchange(contest.waiters, {}))
    fibers_.listener().rouse(waiter);
  if (const Held& held = held_[file]; held.for_records >= 0 || !held.descriptors.empty()) return;
  held_.erase(file);
  contest.holders.erase(rank_);
  if (contest.holders.empty()) contests_.erase(file);
}

}  // namespace tutti::os

#include "os/fibers/descriptors.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/input_error.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

int copy_aside(int descriptor) {
  return fcntl(descriptor, F_DUPFD_CLOEXEC, standard_descriptors);
}

// A closed source closes the target too.
void put_in_place(int source, int target) {
  if (TUTTI_REAL(dup2)(source, target) < 0) TUTTI_REAL(close)(target);
}

bool same_file(int one, int other) {
  struct stat first {};
  struct stat second {};
  return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

}  // namespace

template <int descriptor>
class Descriptors::Redirection : public Setting {
 public:
  explicit Redirection(Descriptors& owner) : owner_(owner) {}

  ~Redirection() override {
    if (own_ >= 0) TUTTI_REAL(close)(own_);
  }

  void enter() override {
    put_in_place(own_, descriptor);
    if (own_ >= 0) TUTTI_REAL(close)(std::exchange(own_, -1));
    owner_.targets_[descriptor] = target_;
  }

  void leave() override {
    own_ = copy_aside(descriptor);
    const bool lost = own_ < 0 && errno != EBADF;
    put_in_place(owner_.originals_[descriptor], descriptor);
    target_ = std::exchange(owner_.targets_[descriptor], descriptor);
    if (lost)
      throw InputError("too many ranks have redirected a standard stream; raise `ulimit -n`");
  }

 private:
  Descriptors& owner_;
  int own_ = -1;  // while the rank is not running
  int target_ = descriptor;
};

// All ranks' files count against the limit of one process.
Descriptors::Descriptors() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

ssize_t Descriptors::read(int rank, std::span<char> buffer) {
  if (!is_private(rank, STDIN_FILENO)) return 0;
  if (targets_[STDIN_FILENO] != elsewhere && isatty(STDIN_FILENO) != 0) {
    for (LineMerger& each : mergers_)
      each.release(rank);
  }
  flush();
  return TUTTI_REAL(read)(STDIN_FILENO, buffer.data(), buffer.size());
}

bool Descriptors::write(int rank, int descriptor, std::string_view text) {
  if (targets_[descriptor] == elsewhere) return write_all(descriptor, text);
  merger(targets_[descriptor]).add(rank, text);
  return true;
}

bool Descriptors::is_private(int rank, int descriptor) const {
  return targets_[descriptor] == elsewhere || (descriptor == STDIN_FILENO && rank == 0);
}

void Descriptors::before_change(RankState& state, int descriptor) {
  if (originals_[descriptor] == descriptor) {
    originals_[descriptor] = copy_aside(descriptor);
    if (descriptor != STDIN_FILENO) merger(descriptor).use_descriptor(originals_[descriptor]);
  }
  if (descriptor == STDIN_FILENO) state.get<Redirection<STDIN_FILENO>>(*this);
  if (descriptor == STDOUT_FILENO) state.get<Redirection<STDOUT_FILENO>>(*this);
  if (descriptor == STDERR_FILENO) state.get<Redirection<STDERR_FILENO>>(*this);
}

// A program may put the original back, or send one output to the other.
void Descriptors::after_change(int descriptor) {
  const int other =
      descriptor == STDIN_FILENO ? descriptor : STDOUT_FILENO + STDERR_FILENO - descriptor;
  targets_[descriptor] = elsewhere;
  for (const int candidate : {other, descriptor}) {
    if (same_file(descriptor, originals_[candidate])) targets_[descriptor] = candidate;
  }
}

void Descriptors::tag_lines() {
  for (LineMerger& each : mergers_)
    each.set_tagged(true);
}

void Descriptors::flush() {
  for (LineMerger& each : mergers_)
    each.flush();
}

// Tutti's own words are to start on a new line, but a file gets exactly what the program wrote.
void Descriptors::flush_all() {
  merger(STDOUT_FILENO).finish(isatty(originals_[STDOUT_FILENO]) != 0);
  merger(STDERR_FILENO).finish(true);
}

}  // namespace tutti::os

#include "coll/verify/isolation.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <list>
#include <thread>

#include "base/child_process.hpp"
#include "base/input_error.hpp"

namespace tutti::coll::verify {
namespace {

constexpr std::chrono::milliseconds tick{2};

void fill(Record::Text& room, std::string_view text) {
  room[text.copy(room.data(), room.size() - 1)] = '\0';
}

std::size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

std::int64_t resident_bytes(pid_t process) {
  std::int64_t size = 0;
  std::int64_t pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> size >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

[[noreturn]] void work_as_child(const Work& work, std::size_t index, Record& record) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  try {
    work(index, record);
  } catch (const std::exception& error) {
    fill(record.problem, *error.what() != '\0' ? error.what() : "throws an exception");
  } catch (...) {
    fill(record.problem, "throws an exception");
  }
  record.finished = true;
  std::fflush(nullptr);
  _exit(0);
}

class Child {
 public:
  Child(const Work& work, std::size_t index) : index_(index) {
    void* shared =
        mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw InputError("cannot start a process: {}", std::strerror(errno));
    record_ = new (shared) Record;
    std::fflush(nullptr);
    process_ = fork_bound_child(SIGKILL);
    if (process_ == 0) work_as_child(work, index, *record_);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(process_, nullptr, 0);
    munmap(record_, sizeof(Record));
  }

  std::size_t index() const { return index_; }

  // Call it at each tick, until it gives a finding.
  std::optional<Finding> look(const Limits& limits) {
    int status = 0;
    if (waitpid(process_, &status, WNOHANG) != 0) {
      process_ = -1;
      if (record_->finished) return finding(record_->problem.data());
      if (WIFSIGNALED(status))
        return finding(fmt::format("crashes ({})", strsignal(WTERMSIG(status))));
      return finding(fmt::format("ends the process, with status {}", WEXITSTATUS(status)));
    }
    // Ticks are counted rather than the clock read, so that a stopped job may go on.
    const std::uint64_t pulse = record_->pulse;
    silence_ = std::exchange(pulse_, pulse) == pulse ? silence_ + tick : 0 * tick;
    if (silence_ > limits.between_steps)
      return finding(fmt::format("hangs: no step in {} s", limits.between_steps.count()));
    if (++looks_ % 8 == 0 && resident_bytes(process_) > limits.memory)
      return finding(fmt::format("takes more than {} MiB of memory", limits.memory >> 20));
    return std::nullopt;
  }

 private:
  Finding finding(const std::string& problem) const {
    Finding found{record_->proved, record_->cut_short};
    if (!problem.empty()) found.fault = fmt::format("{}: {}", record_->trying.data(), problem);
    return found;
  }

  std::size_t index_;
  Record* record_ = nullptr;
  pid_t process_ = -1;
  std::uint64_t pulse_ = 0;
  std::uint64_t looks_ = 0;
  std::chrono::milliseconds silence_{0};
};

}  // namespace

void Record::note(std::string_view text) {
  fill(trying, text);
  ++pulse;
}

std::vector<Finding> isolate(std::size_t count, const Work& work, Limits limits) {
  const std::size_t cores = usable_cores();
  std::vector<Finding> findings(count);
  std::list<Child> children;
  for (std::size_t next = 0; next < count || !children.empty();) {
    while (next < count && children.size() < cores)
      children.emplace_back(work, next++);
    std::this_thread::sleep_for(tick);
    for (auto child = children.begin(); child != children.end();) {
      const std::optional<Finding> finding = child->look(limits);
      if (finding) findings[child->index()] = *finding;
      child = finding ? children.erase(child) : std::next(child);
    }
  }
  return findings;
}

}  // namespace tutti::coll::verify

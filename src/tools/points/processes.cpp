#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "tools/points/held_signals.hpp"
#include "tools/points/local.hpp"

namespace tutti::tools {
namespace {

// The processes of the points under way. Those that are left at its end are stopped.
class PointProcesses {
 public:
  PointProcesses(Round& round, const HeldSignals& signals) : round_(round), signals_(signals) {}
  PointProcesses(const PointProcesses&) = delete;
  PointProcesses& operator=(const PointProcesses&) = delete;

  ~PointProcesses() {
    for (const auto& [child, point] : points_)
      kill(child, SIGKILL);
    for (const auto& [child, point] : points_)
      waitpid(child, nullptr, 0);
  }

  int count() const { return static_cast<int>(points_.size()); }

  bool start_next() {
    const std::optional<Round::Turn> turn = round_.take();
    if (!turn) return false;
    const pid_t child = fork();
    if (child == 0) work_and_exit(*turn);
    if (child > 0)
      points_[child] = turn->point;
    else
      round_.settle(turn->point, accident(fmt::format("cannot start: {}", std::strerror(errno))));
    return true;
  }

  void collect_ended() {
    for (pid_t child = 0; (child = waitpid(-1, nullptr, WNOHANG)) > 0;) {
      const auto ended = points_.extract(child);
      if (ended && !round_.collect(ended.mapped()))
        round_.settle(ended.mapped(), accident("its process ended without a result"));
    }
  }

 private:
  [[noreturn]] void work_and_exit(const Round::Turn& turn) const {
    signals_.release();
    try {
      round_.work(turn, 0);
    } catch (const std::exception& error) {
      write_error(fmt::format("tutti: {}\n", error.what()));
    }
    _exit(0);
  }

  Round& round_;
  const HeldSignals& signals_;
  std::map<pid_t, std::size_t> points_;
};

}  // namespace

void run_in_processes(Round& round, int workers, ProgressBar& bar) {
  constexpr std::chrono::milliseconds between_looks{100};
  const HeldSignals signals;
  PointProcesses processes(round, signals);
  while (true) {
    while (processes.count() < workers && processes.start_next()) {
    }
    if (processes.count() == 0 && !round.has_waiting()) return;
    bar.show(round.tally());
    if (signals.wait(between_looks) != 0) {
      bar.clear();
      throw InputError("interrupted");
    }
    processes.collect_ended();
  }
}

}  // namespace tutti::tools

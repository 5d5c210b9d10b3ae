#include "study/points/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <span>

#include "observe/figures.hpp"
#include "study/points/held_signals.hpp"
#include "study/points/records.hpp"
#include "study/points/slurm_queue.hpp"
#include "support/input_error.hpp"
#include "support/output.hpp"
#include "support/text.hpp"

namespace tutti::study {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;

// Well below Slurm's default limit of 10,000 jobs for a whole cluster.
constexpr std::size_t most_tasks_in_queue = 4000;

// Among so many, unless --jobs says otherwise.
constexpr std::size_t tasks_for_short_points = 32;

// The same for the same round, which is how a resumed command finds its tasks.
std::string job_name_of(const Round& round, const Results& results) {
  std::string material = results.folder();
  for (std::size_t point = 0; point < round.points().size(); ++point)
    material += round.key(point);
  return "tutti-" + digest_of(material).substr(0, 12);
}

std::string why_lost(const fs::path& log) {
  const std::string text = contents_of(log);
  const std::string_view last_line = split(trim(text), '\n').back();
  if (last_line.empty()) return "its Slurm task was cancelled or lost";
  return fmt::format("its Slurm task ended without a result: {} ({})", last_line, log.string());
}

class SlurmRound {
 public:
  SlurmRound(Round& round, const Results& results, const RunnerOptions& options, ProgressBar& bar)
      : round_(round),
        results_(results),
        options_(options),
        bar_(bar),
        name_(job_name_of(round, results)),
        queue_(name_),
        open_(round.waiting()) {}

  void run() {
    try {
      if (queue_.is_busy()) {
        say(fmt::format("waiting for the Slurm jobs named {}, submitted earlier", name_));
        wait_for_tasks();
      }
      while (!open_.empty()) {
        submit_wave();
        wait_for_tasks();
        give_up_lost();
      }
    } catch (const InputError&) {
      bar_.clear();
      const int signal = signals_.wait(milliseconds(0));
      if (signal == SIGINT || signal == SIGTERM) queue_.cancel();
      throw;
    }
    std::error_code ignored;
    if (!has_lost_any_) fs::remove_all(folder(), ignored);
  }

 private:
  using Share = std::vector<std::size_t>;

  fs::path folder() const { return results_.folder() / "slurm" / name_; }

  void say(std::string_view line) {
    bar_.clear();
    write_error(fmt::format("tutti: {}\n", line));
  }

  // Short points are dealt out like cards, since neighbours tend to cost alike.
  std::vector<Share> share_out() const {
    const std::size_t wanted = options_.jobs > 0 ? options_.jobs : tasks_for_short_points;
    std::vector<Share> shares(round_.points().are_programs() ? open_.size()
                                                             : std::min(wanted, open_.size()));
    for (std::size_t at = 0; at < open_.size(); ++at)
      shares[at % shares.size()].push_back(open_[at]);
    return shares;
  }

  // As many arrays as the queue takes; but --jobs can limit only one.
  void submit_wave() {
    const std::vector<Share> shares = share_out();
    const std::size_t largest = queue_.largest_array();
    const std::size_t tasks =
        std::min({shares.size(), most_tasks_in_queue, options_.jobs > 0 ? largest : shares.size()});
    for (std::size_t first = 0; first < tasks; first += largest) {
      try {
        submit_array(std::span(shares).subspan(first, std::min(largest, tasks - first)));
      } catch (const InputError&) {
        if (first == 0) throw;
        return;
      }
    }
  }

  void submit_array(std::span<const Share> shares) {
    std::string array = folder() / "XXXXXX";
    make_folder(folder());
    if (mkdtemp(array.data()) == nullptr) throw InputError("cannot make the folder '{}'", array);
    for (std::size_t task = 0; task < shares.size(); ++task)
      replace_file(fmt::format("{}/{}", array, task), to_record(task_for(shares[task])));

    const std::string reply = queue_.submit(array, shares.size(), options_.jobs, options_.sbatch);
    say(fmt::format("{}, with {}", reply, observe::show_count(shares.size(), "task")));
    for (std::size_t task = 0; task < shares.size(); ++task) {
      for (const std::size_t point : shares[task])
        logs_[point] = fmt::format("{}/{}.log", array, task);
    }
  }

  Task task_for(const Share& share) const {
    Task task{round_.points().kind(), results_.folder(), fs::current_path()};
    for (const std::size_t point : share)
      task.questions.push_back(round_.points().question(point));
    return task;
  }

  // The longer it has waited, the less often it troubles the controller and the file system.
  void wait_for_tasks() {
    constexpr milliseconds longest_pause{10'000};
    milliseconds waited{0};
    do {
      const milliseconds pause = std::clamp(waited / 10, milliseconds(100), longest_pause);
      pause_and_collect(pause);
      waited += pause;
    } while (!open_.empty() && queue_.is_busy());
    pause_and_collect(milliseconds(0));
  }

  void pause_and_collect(milliseconds pause) {
    const auto end = std::chrono::steady_clock::now() + pause;
    do {
      bar_.show(round_.tally());
      if (signals_.wait(std::min(pause, milliseconds(100))) != 0) throw InputError("interrupted");
    } while (std::chrono::steady_clock::now() < end);

    // Opening a folder makes NFS look again at what it remembers as missing.
    std::error_code ignored;
    const fs::directory_iterator refreshed(results_.folder() / "answers", ignored);
    std::erase_if(open_, [&](std::size_t point) { return round_.collect(point); });
  }

  // They are not submitted again: someone may have cancelled them on purpose.
  void give_up_lost() {
    std::erase_if(open_, [&](std::size_t point) {
      if (!logs_.contains(point)) return false;
      round_.settle(point, accident(why_lost(logs_[point])));
      return has_lost_any_ = true;
    });
  }

  Round& round_;
  const Results& results_;
  const RunnerOptions& options_;
  ProgressBar& bar_;
  const HeldSignals signals_;
  std::string name_;
  SlurmQueue queue_;
  std::vector<std::size_t> open_;         // the points that have no answer yet
  std::map<std::size_t, fs::path> logs_;  // of those that have been submitted
  bool has_lost_any_ = false;
};

}  // namespace

void run_through_slurm(Round& round, const Results& results, const RunnerOptions& options,
                       ProgressBar& bar) {
  SlurmRound(round, results, options, bar).run();
}

}  // namespace tutti::study

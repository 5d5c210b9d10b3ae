#include "tools/points/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "tools/points/environment.hpp"
#include "tools/points/held_signals.hpp"
#include "tools/points/records.hpp"
#include "tools/points/slurm_queue.hpp"

namespace tutti::tools {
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
        queue_(name_, options.sbatch),
        open_(round.waiting()) {}

  void run() {
    try {
      if (queue_.is_busy()) {
        say(fmt::format("waiting for the Slurm jobs named {}, submitted earlier", name_));
        wait_for_tasks();
      }
      are_tasks_ours_ = true;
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
    const std::size_t largest = std::min(queue_.largest_array(), room_);
    const std::size_t tasks =
        std::min({shares.size(), most_tasks_in_queue, options_.jobs > 0 ? largest : shares.size()});
    for (std::size_t first = 0; first < tasks; first += largest) {
      const auto array = std::span(shares).subspan(first, std::min(largest, tasks - first));
      try {
        if (submit_array(array, /*must=*/first == 0) < array.size()) return;
      } catch (const InputError&) {
        if (first == 0) throw;
        return;
      }
    }
  }

  // Gives how many of the tasks the queue has taken. If it `must`, that is at least one.
  std::size_t submit_array(std::span<const Share> shares, bool must) {
    std::string array = folder() / "XXXXXX";
    make_folder(folder());
    if (mkdtemp(array.data()) == nullptr) throw InputError("cannot make the folder '{}'", array);
    for (std::size_t task = 0; task < shares.size(); ++task)
      replace_file(fmt::format("{}/{}", array, task), to_record(task_for(shares[task])));

    std::size_t tasks = shares.size();
    SlurmQueue::Submission submission = queue_.submit(array, tasks, options_.jobs);
    if (!submission.is_accepted && !must) return 0;
    while (!submission.is_accepted) {
      if (tasks == 1) {
        submission = submit_when_there_is_room(array);
      } else {
        tasks = (tasks + 1) / 2;
        submission = queue_.submit(array, tasks, options_.jobs);
      }
      room_ = 2 * tasks;
    }
    if (tasks == room_) room_ *= 2;

    say(fmt::format("{}, with {}", submission.reply, counted(tasks, "task")));
    for (std::size_t task = 0; task < tasks; ++task) {
      for (const std::size_t point : shares[task])
        logs_[point] = fmt::format("{}/{}.log", array, task);
    }
    return tasks;
  }

  // The user's other jobs may fill the limit. Without any, no waiting will help.
  SlurmQueue::Submission submit_when_there_is_room(const std::string& array) {
    for (milliseconds waited{0};; waited += pause_for(waited)) {
      const bool has_jobs = queue_.has_any_job();
      SlurmQueue::Submission submission = queue_.submit(array, 1, options_.jobs);
      if (submission.is_accepted) return submission;
      if (!has_jobs) throw InputError("--slurm: sbatch failed: {}", submission.reply);
      if (waited.count() == 0) say("waiting for room under Slurm's limit on submitted jobs");
    }
  }

  // Unless the user has told sbatch which variables to pass on, a point gets this command's.
  Task task_for(const Share& share) const {
    Task task{round_.points().kind(), results_.folder(), fs::current_path()};
    const auto is_export = [](const std::string& option) { return option.starts_with("--export"); };
    if (std::ranges::none_of(options_.sbatch, is_export)) task.variables = lasting_variables();
    for (const std::size_t point : share)
      task.questions.push_back(round_.points().question(point));
    return task;
  }

  void wait_for_tasks() {
    milliseconds waited{0};
    do {
      waited += pause_for(waited);
      collect();
    } while (!open_.empty() && queue_.is_busy());
    collect();
  }

  // The longer it has waited, the less often it troubles the controller and the file system.
  milliseconds pause_for(milliseconds waited) {
    constexpr milliseconds shortest{100};
    const milliseconds pause = std::clamp(waited / 10, shortest, milliseconds(10'000));
    const auto end = std::chrono::steady_clock::now() + pause;
    do {
      bar_.show(round_.tally());
      if (signals_.wait(shortest) != 0) throw InputError("interrupted");
    } while (std::chrono::steady_clock::now() < end);
    return pause;
  }

  void collect() {
    if (signals_.wait(milliseconds(0)) != 0) throw InputError("interrupted");
    // Opening a folder makes NFS look again at what it remembers as missing.
    std::error_code ignored;
    const fs::directory_iterator refreshed(results_.folder() / "answers", ignored);
    std::erase_if(open_, [&](std::size_t point) {
      return are_tasks_ours_ ? round_.collect(point) : round_.collect_if_current(point);
    });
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
  std::vector<std::size_t> open_;           // the points that have no answer yet
  std::map<std::size_t, fs::path> logs_;    // of those that have been submitted
  std::size_t room_ = most_tasks_in_queue;  // the largest array that is worth trying
  bool are_tasks_ours_ = false;             // and not an earlier command's
  bool has_lost_any_ = false;
};

}  // namespace

void run_through_slurm(Round& round, const Results& results, const RunnerOptions& options,
                       ProgressBar& bar) {
  SlurmRound(round, results, options, bar).run();
}

}  // namespace tutti::tools

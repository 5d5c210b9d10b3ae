#include "tools/sweep/family.hpp"

#include <algorithm>
#include <cmath>

#include "base/input_error.hpp"
#include "observe/traces/replayable/trace.hpp"
#include "tools/sweep/figures.hpp"

namespace tutti::tools {
namespace {

// A program can compare two readings only with a constant. With more, it can compare one stretch
// of time with another, and then no single order of the points has the extremes at its ends.
constexpr std::uint64_t readings_of_one_stretch = 2;

std::optional<trace::Course> course_in(const std::string& path) try {
  return trace::Trace(path, 0).course();
} catch (const InputError&) {
  return std::nullopt;
}

bool agree_in_time(const Answer& run, const Answer& replay) {
  constexpr double rounding = 1e-6;
  if (!replay.failure.empty()) return false;
  const double seconds = simulated_seconds(run.value);
  return std::abs(simulated_seconds(replay.value) - seconds) <= rounding * seconds;
}

}  // namespace

std::size_t Family::add(Member member) {
  const std::size_t index = members_.size();
  members_.push_back(std::move(member));
  states_.emplace_back();
  const auto slowness = [&](std::size_t at) { return members_[at].traits.slowness; };
  if (slowness(index) < slowness(lead_)) lead_ = index;
  if (slowness(index) >= slowness(slowest_)) slowest_ = index;
  return index;
}

// Repetitions are there to measure anew, and a run records only one trace.
bool Family::can_share() const {
  const ProgramRun& run = members_.front().run;
  return members_.size() > 1 && run.way == Way::run && run.repeats == 0 &&
         run.options.trace.empty() && run.options.compute_from.empty() &&
         (is_measured() || !runs_each_);
}

bool Family::is_elsewhere(std::size_t member) const {
  return course_->depends_on_placement() &&
         members_[member].traits.placement != members_[lead_].traits.placement;
}

std::string Family::obstacle() const {
  if (!course_) return "";
  if (course_->depends_on_order()) return course_->influences();
  if (calls_differ_) return "makes other calls at another pace";
  const Answer& lead = states_[lead_].run.value();
  if (course_->clock_readings > 0 && (lead.has_appended || !lead.written.empty()))
    return "reads the clock and writes files";
  return replay_differs_ ? "does something that a replay does not repeat exactly" : "";
}

bool Family::has_strays() const {
  return is_measured() && std::ranges::any_of(states_, &State::has_strayed);
}

// A failed replay may be the trace's fault, and only a run can explain it in the program's terms.
bool Family::must_run(std::size_t member) const {
  const std::optional<Answer>& replay = states_[member].replay;
  const bool is_witness =
      (course_->clock_readings > 0 && member == slowest_) ||
      (course_->clock_readings > readings_of_one_stretch && members_[member].traits.is_corner);
  return is_witness || is_elsewhere(member) || (replay && !replay->failure.empty());
}

// A rank that has other cores starts other threads, which its calls do not show.
bool Family::borrows(std::size_t member) const {
  return course_ && is_measured() && !work_differs_ && !states_[member].has_strayed &&
         !(course_->has(trace::Influence::cores) && is_elsewhere(member));
}

std::vector<Family::Job> Family::next_jobs() const {
  if (can_share() && !states_[lead_].run) return {run_job(lead_)};
  if (course_) return jobs_after_lead();
  std::vector<Job> jobs;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    if (!states_[member].run) jobs.push_back(run_job(member));
  }
  return jobs;
}

std::vector<Family::Job> Family::jobs_after_lead() const {
  // A task farm shows at the first try that it cannot borrow.
  if (course_->depends_on_order() && borrows(slowest_) && !states_[slowest_].run)
    return {run_job(slowest_)};

  const bool runs_each = runs_each_ || !obstacle().empty();
  std::vector<Job> jobs;
  std::vector<Job> replays;
  bool has_replayed = false;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    if (states_[member].run) continue;
    if (runs_each || must_run(member)) {
      jobs.push_back(run_job(member));
    } else {
      has_replayed = true;
      if (!states_[member].replay) replays.push_back(replay_job(member));
    }
  }
  if (!has_replayed) return jobs;
  if (!states_[lead_].replay) replays.push_back(replay_job(lead_));
  jobs.insert(jobs.end(), replays.begin(), replays.end());
  return jobs.empty() && course_->clock_readings > 0 ? further_witnesses() : jobs;
}

// The first witnesses were a guess. The replays show which points are really the extreme ones.
std::vector<Family::Job> Family::further_witnesses() const {
  using Timed = std::pair<double, std::size_t>;
  std::vector<Timed> witnessed;
  std::vector<Timed> replayed;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    const Answer& answer = answer_of(member);
    if (is_elsewhere(member) || !answer.failure.empty()) continue;
    (is_replayed(member) ? replayed : witnessed).emplace_back(timed_seconds(answer.value), member);
  }
  const auto [least, most] = std::ranges::minmax(witnessed);
  const auto [fastest, slowest] = std::ranges::minmax(replayed);
  const double margin = 1 + members_[lead_].run.options.tolerance;
  std::vector<Job> jobs;
  if (fastest.first * margin < least.first) jobs.push_back(run_job(fastest.second));
  if (slowest.first > most.first * margin) jobs.push_back(run_job(slowest.second));
  return jobs;
}

Family::Job Family::run_job(std::size_t member) const {
  ProgramRun run = members_[member].run;
  std::vector<InputFile> inputs = members_[member].inputs;
  inputs.insert(inputs.end(), program_inputs_.begin(), program_inputs_.end());
  const bool is_borrowing = borrows(member);
  if (is_borrowing) {
    run.options.compute_from = trace_.path;
    inputs.push_back(trace_);
  }
  const bool is_compared = course_ && !is_elsewhere(member) && obstacle().empty();
  if (is_borrowing || is_compared || (can_share() && member == lead_)) run.way = Way::record;
  return {is_borrowing ? Job::borrowing_run : Job::own_run,
          member,
          {members_[member].name, request_for(run), std::move(inputs)},
          run.way == Way::record};
}

Family::Job Family::replay_job(std::size_t member) const {
  ProgramRun run = members_[member].run;
  run.way = Way::replay;
  run.command = {trace_.path};
  std::vector<InputFile> inputs = members_[member].inputs;
  inputs.push_back(trace_);
  return {Job::replaying,
          member,
          {"replay," + members_[member].name, request_for(run), std::move(inputs)}};
}

void Family::take(const Job& job, Answer answer, const std::filesystem::path& results) {
  State& state = states_[job.member];
  if (job.kind == Job::replaying) {
    if (job.member == lead_) replay_differs_ = !agree_in_time(state.run.value(), answer);
    state.replay = std::move(answer);
    return;
  }

  const std::string path = results / answer.output / recording_name;
  const std::optional<trace::Course> course =
      job.is_recorded && answer.failure.empty() ? course_in(path) : std::nullopt;
  if (job.member == lead_) {
    course_ = course;
    if (course) trace_ = input_file(path);
  } else if (course_) {
    const bool is_here = !is_elsewhere(job.member);
    if (is_here && job.is_recorded && !(course && course->digest == course_->digest))
      calls_differ_ = true;
    if (job.kind == Job::borrowing_run && course && course->work_digest != course_->work_digest) {
      // The bursts that it was given belong to other work.
      work_differs_ = work_differs_ || is_here;
      state.has_strayed = true;
      return;
    }
    if (job.kind == Job::own_run) state.has_strayed = true;
  }
  state.run = std::move(answer);
}

const Answer& Family::answer_of(std::size_t member) const {
  const State& state = states_[member];
  return state.run ? *state.run : state.replay.value();
}

}  // namespace tutti::tools

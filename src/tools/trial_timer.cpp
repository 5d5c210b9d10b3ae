#include "tools/trial_timer.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/units.hpp"
#include "frontends/loader/load.hpp"
#include "tools/points/inputs.hpp"
#include "tools/points/packing.hpp"
#include "tools/workload.hpp"

namespace tutti::tools {

// A field that is not listed here is no part of a key, and is lost on the way to a Slurm task.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, collective, algorithm, bytes, takes_mean)

void to_json(nlohmann::json& json, const Timing& timing) {
  json = {{"note", timing.note}};
  if (timing.time) json["time"] = *timing.time;
}

void from_json(const nlohmann::json& json, Timing& timing) {
  timing.note = json.at("note");
  if (json.contains("time")) timing.time = json["time"].get<sim::Time>();
}

struct TrialRequest {
  std::string options;
  Trial trial;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrialRequest, options, trial)

class TrialPoints final : public Points {
 public:
  TrialPoints(const scenario::Options& options, int workers)
      : scenario_(loader::load(options)), choosers_(workers) {
    chooser(0);
  }

  const scenario::Scenario& scenario() const { return scenario_; }
  void assign(std::span<const Trial> trials, TrialTimer::Listener listener = {}) {
    trials_.assign(trials.begin(), trials.end());
    listener_ = std::move(listener);
  }

  Timing timing_of(std::size_t point, const Answer& answer) const {
    if (const std::optional<Timing> timing = unpack<Timing>(answer.value)) return *timing;
    return {.note =
                fmt::format("failed at {}: {}", show_bytes(trials_[point].bytes), answer.failure)};
  }

  coll::Chooser& chooser(int worker) {
    std::unique_ptr<coll::Chooser>& own = choosers_[worker];
    // A Chooser cannot be moved, which make_unique would need.
    if (!own) own.reset(new coll::Chooser(scenario_.new_chooser()));  // NOLINT
    return *own;
  }

  std::string kind() const override { return trial_kind; }
  bool are_programs() const override { return false; }
  std::size_t size() const override { return trials_.size(); }

  Question question(std::size_t point) override {
    if (inputs_.empty()) {
      inputs_ = input_files(files_behind(scenario_.options));
      encoded_options_ = scenario::encode(scenario_.options);
    }
    return {trials_[point].algorithm, pack(TrialRequest{encoded_options_, trials_[point]}),
            inputs_};
  }

  // A trial that is refused says so when it is answered.
  Effort effort(std::size_t point) override try {
    const Trial& trial = trials_[point];
    if (!timer_) timer_.emplace(scenario_, chooser(0), trial.collective);
    const coll::Plan& plan = timer_->plan(trial.algorithm, trial.bytes);
    if (cannot_take(chooser(0), trial, plan)) return {};
    const Workload workload = estimate_workload(*timer_, plan, trial.bytes);
    return {workload.seconds, workload.bytes};
  } catch (const std::exception&) {
    return {};
  }

  std::string news_of(std::size_t point, const Answer& answer) override {
    return listener_ ? listener_(point, timing_of(point, answer)) : "";
  }

  Answer answer(std::size_t point, const Desk& desk) override {
    return {pack(time_collective(scenario_, chooser(desk.worker), trials_[point]))};
  }

 private:
  scenario::Scenario scenario_;
  std::vector<std::unique_ptr<coll::Chooser>> choosers_;
  std::vector<Trial> trials_;  // of one collective
  TrialTimer::Listener listener_;
  std::optional<drivers::CollectiveTimer> timer_;

  // Only if results are kept.
  std::string encoded_options_;
  std::vector<InputFile> inputs_;
};

TrialTimer::TrialTimer(Runner& runner, const scenario::Options& options)
    : runner_(runner), points_(std::make_unique<TrialPoints>(options, runner.workers())) {}

TrialTimer::~TrialTimer() = default;

const scenario::Scenario& TrialTimer::scenario() const {
  return points_->scenario();
}

coll::Chooser& TrialTimer::chooser() {
  return points_->chooser(0);
}

std::vector<Timing> TrialTimer::time(std::span<const Trial> trials, Listener on_timing) {
  points_->assign(trials, std::move(on_timing));
  const std::vector<Answer> answers = runner_.run(*points_);
  // Then the input is at fault, as with a platform that lacks a route.
  const auto is_refusal = [](const Answer& one) { return one.value.empty() && !one.is_accident; };
  if (!answers.empty() && std::ranges::all_of(answers, is_refusal))
    throw InputError("{}", answers.front().failure);

  std::vector<Timing> timings(trials.size());
  for (std::size_t at = 0; at < trials.size(); ++at)
    timings[at] = points_->timing_of(at, answers[at]);
  return timings;
}

std::unique_ptr<Points> trials_from(const std::vector<Question>& questions, int workers) {
  TrialRequest request;
  std::vector<Trial> trials;
  for (const Question& question : questions) {
    request = unpack<TrialRequest>(question.request).value();
    trials.push_back(request.trial);
  }
  auto points = std::make_unique<TrialPoints>(scenario::decode(request.options), workers);
  points->assign(trials);
  return points;
}

}  // namespace tutti::tools

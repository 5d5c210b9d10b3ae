#include "tools/calibrate/rehearsal.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <utility>

#include "tools/points/local.hpp"

namespace tutti::calibrate {
namespace {

void for_each_in_parallel(std::size_t count, int workers,
                          const std::function<void(std::size_t index, int worker)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&](int worker) {
    for (std::size_t index = next++; index < count; index = next++)
      work(index, worker);
  };
  std::vector<std::future<void>> others;
  for (int worker = 1; worker < workers && std::cmp_less(worker, count); ++worker)
    others.push_back(std::async(std::launch::async, take_turns, worker));
  take_turns(0);
  for (std::future<void>& other : others)
    other.get();
}

}  // namespace

std::vector<Case> cases_of(const Measurements& measurements) {
  std::vector<Case> cases;
  for (const Series& series : measurements.series) {
    for (const Sample& sample : series.samples)
      cases.push_back({&series, sample});
  }
  return cases;
}

Rehearsal::Rehearsal(const Skeleton& skeleton)
    : skeleton_(skeleton), choosers_(tools::usable_cores()) {}

coll::Chooser& Rehearsal::chooser(int worker, const scenario::Scenario& scenario) {
  std::unique_ptr<coll::Chooser>& own = choosers_[worker][scenario.model.selector];
  // A Chooser cannot be moved, which make_unique would need.
  if (!own) own.reset(new coll::Chooser(scenario.new_chooser()));  // NOLINT
  return *own;
}

std::vector<std::vector<Prediction>> Rehearsal::predict(std::span<const Request> requests,
                                                        std::uint64_t most_messages) {
  struct Stage {
    const Job* job;
    const Changes* changes;
    scenario::Scenario scenario;
  };
  struct Task {
    const Case* measured;
    std::size_t stage;
    Prediction* prediction;
  };
  std::vector<std::vector<Prediction>> predictions;
  std::vector<Stage> stages;
  std::vector<Task> tasks;
  for (const Request& request : requests) {
    Prediction* prediction = predictions.emplace_back(request.cases.size()).data();
    std::map<Job, std::size_t> stage_of;
    for (const Case& measured : request.cases) {
      const Job& job = measured.experiment().job;
      const auto [place, is_new] = stage_of.try_emplace(job, stages.size());
      if (is_new) stages.push_back({&job, &request.changes});
      tasks.push_back({&measured, place->second, prediction++});
    }
  }

  const auto workers = static_cast<int>(choosers_.size());
  for_each_in_parallel(stages.size(), workers, [&](std::size_t index, int /*worker*/) {
    stages[index].scenario = skeleton_.scenario(*stages[index].job, *stages[index].changes);
  });
  // With the longest first, the workers end together.
  std::ranges::sort(tasks, std::greater(), [](const Task& task) { return task.measured->work; });
  for_each_in_parallel(tasks.size(), workers, [&](std::size_t index, int worker) {
    const auto& [measured, stage, prediction] = tasks[index];
    const scenario::Scenario& scenario = stages[stage].scenario;
    *prediction = play(measured->experiment(), measured->sample, scenario,
                       chooser(worker, scenario), most_messages);
  });
  return predictions;
}

}  // namespace tutti::calibrate

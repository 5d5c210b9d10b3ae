#include "tools/sample_call.hpp"

#include "coll/stored/proof.hpp"
#include "coll/stored/recorder.hpp"
#include "coll/stored/stored_algorithm.hpp"

namespace tutti::tools {

SampleCall::SampleCall(const scenario::Scenario& scenario, coll::Chooser& chooser,
                       coll::Collective collective, coll::Count bytes, int root)
    : chooser_(chooser),
      collective_(collective),
      bytes_(bytes),
      root_(root),
      timer_(scenario, chooser, collective) {
  if (root != 0 && !traits_of(collective).has(coll::Traits::rooted))
    throw InputError("--root {}: {} has no root", root, name_of(collective));
  if (root >= scenario.ranks())
    throw InputError("--root {}: the ranks are 0 to {}", root, scenario.ranks() - 1);
}

coll::Call SampleCall::call_of(int rank) const {
  const coll::Call usual = timer_.calls_of(bytes_)(rank);
  coll::Call call =
      coll::sample_call(collective_, usual.peers.size(), rank, root_, bytes_, *usual.surroundings);
  call.on_gpus = usual.on_gpus;
  return call;
}

const coll::Plan& SampleCall::plan(const std::string& algorithm) const {
  return chooser_.plan(call_of(0), chooser_.choice(collective_, algorithm));
}

std::optional<sim::Time> SampleCall::time(const drivers::ScheduleOf& schedule_of,
                                          sim::Time limit) const {
  // As a file's steps are run.
  const auto as_written = [&](const coll::Call& call) {
    return schedule_of(call).with(coll::Posting::as_written);
  };
  const drivers::Timed result = drivers::run_schedules(
      timer_.scenario(), chooser_, [this](int rank) { return call_of(rank); }, as_written,
      {.time = std::min(limit, sim::horizon)});
  if (result.stop != engine::Stop::done) return std::nullopt;
  return result.time;
}

coll::stored::StoredSchedule SampleCall::record(const std::string& algorithm) const {
  const coll::Plan& chosen = plan(algorithm);
  if (chosen.fell_back && chooser_.choice(collective_, algorithm).algorithm)
    throw InputError("{}", chosen.note);
  coll::stored::StoredSchedule schedule = coll::stored::record(
      algorithm, timer_.scenario().ranks(), [this](int rank) { return call_of(rank); },
      [&](const coll::Call& call) { return chosen.schedule(call); });
  prove(schedule);
  return schedule;
}

void check_new_name(coll::Collective collective, const std::string& name) {
  const auto empty = std::make_shared<coll::stored::StoredSchedule>(coll::stored::StoredSchedule{
      .name = name, .collective = coll::stored::storable_form(collective)});
  try {
    coll::Library().add(coll::StoredAlgorithm::entry_for({empty}));
  } catch (const InputError& error) {
    throw InputError("--name: {}", error.what());
  }
}

}  // namespace tutti::tools

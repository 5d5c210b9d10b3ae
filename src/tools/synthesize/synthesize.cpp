#include "tools/synthesize/synthesize.hpp"

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/stored/player.hpp"
#include "coll/stored/proof.hpp"
#include "frontends/loader/load.hpp"
#include "tools/bound/bound.hpp"
#include "tools/sample_call.hpp"
#include "tools/synthesize/search.hpp"

namespace tutti::tools {
namespace {

coll::Collective synthesizable(coll::Collective collective) {
  using enum coll::Collective;
  for (const coll::Collective known :
       {allgather, allreduce, alltoall, bcast, reduce_scatter_block}) {
    if (collective == known) return known;
  }
  if (collective == reduce_scatter) return reduce_scatter_block;
  throw InputError(
      "{} cannot be synthesised; choose from: allgather, allreduce, alltoall, bcast, "
      "reduce_scatter, "
      "reduce_scatter_block",
      name_of(collective));
}

// Each algorithm with its usual parameters, as `tutti bench` has them.
void find_rival(const SampleCall& call, coll::Chooser& chooser, bool on_gpus,
                Synthesis& synthesis) {
  for (const coll::Algorithm* algorithm : chooser.library().usable(call.collective(), on_gpus)) {
    const std::string name(algorithm->name);
    const coll::Plan& plan = call.plan(name);
    if (plan.fell_back) continue;
    const std::optional<sim::Time> time =
        call.time([&](const coll::Call& one) { return plan.schedule(one); }, synthesis.rival_time);
    if (!time || *time >= synthesis.rival_time) continue;
    synthesis.rival = name;
    synthesis.rival_time = *time;
  }
}

}  // namespace

Synthesis synthesize(const SynthesisOptions& options) {
  constexpr int most_ranks = 1024;
  const coll::Collective asked = coll::parse_collective(options.collective);
  const coll::Collective collective = synthesizable(asked);
  if (options.scenario.ranks > most_ranks)
    throw InputError("-n {}: a schedule can be synthesised for at most {} ranks",
                     options.scenario.ranks, most_ranks);
  const scenario::Scenario scenario = loader::load(options.scenario);
  coll::Chooser chooser = scenario.new_chooser();
  check_new_name(collective, options.name);
  const SampleCall call(scenario, chooser, asked, options.bytes, options.root);
  Synthesis synthesis{
      .call = fmt::format("{} of {} on {} of {}", options.collective, show_bytes(options.bytes),
                          counted(scenario.ranks(), "rank"), scenario.machine->description()),
      .bound = LowerBound(scenario, collective, options.root).at(options.bytes)};

  const synthesis::Judge judge = [&](const coll::stored::StoredSchedule& schedule,
                                     sim::Time limit) {
    return call.time([&](const coll::Call& one) { return play_alone(schedule, one); }, limit);
  };
  find_rival(call, chooser, scenario.options.gpus, synthesis);
  constexpr double hardly_more = 1.02;
  const bool can_gain = static_cast<double>(synthesis.rival_time) >
                        hardly_more * static_cast<double>(synthesis.bound.value_or(0));
  synthesis::Timed best;
  if (scenario.ranks() > 1 && can_gain) {
    synthesis::Problem problem(scenario, collective, options.root, options.bytes);
    best = search(problem, sim::to_seconds(synthesis.bound.value_or(0)), judge);
  }
  if (synthesis.rival_time < best.time) {
    coll::stored::StoredSchedule recorded = call.record(synthesis.rival);
    const sim::Time time = judge(recorded, best.time).value_or(sim::never);
    synthesis.is_the_rivals = time < best.time;
    if (synthesis.is_the_rivals) best = {std::move(recorded), time};
  }
  if (best.time == sim::never) throw InputError("the call would take more than 50 days");

  synthesis.schedule = std::move(best.schedule);
  synthesis.schedule.name = synthesis.schedule.path = options.name;
  prove(synthesis.schedule);
  synthesis.time = best.time;
  return synthesis;
}

std::string to_table(const Synthesis& synthesis) {
  const std::string rival = "library's best: " + synthesis.rival;
  const std::size_t width = std::max(rival.size(), synthesis.schedule.name.size());
  const auto line = [&](std::string_view label, sim::Time time) {
    std::string text = fmt::format("{:{}} {:>14.3f}", label, width, sim::to_seconds(time) * 1e6);
    if (synthesis.bound) text += fmt::format(" {:>13.2f}", 1.0 * time / *synthesis.bound);
    return text + "\n";
  };
  std::string text = fmt::format("{}\n\n{:{}} {:>14}{}\n", synthesis.call, "", width,
                                 "microseconds", synthesis.bound ? "   times bound" : "");
  text += line(synthesis.schedule.name, synthesis.time);
  if (synthesis.rival_time != sim::never) text += line(rival, synthesis.rival_time);
  text +=
      synthesis.bound ? line("lower bound", *synthesis.bound) : "No lower bound is known here.\n";
  if (synthesis.is_the_rivals)
    text +=
        fmt::format("\nNothing faster was found, so it has the steps of {}.\n", synthesis.rival);
  return text;
}

}  // namespace tutti::tools

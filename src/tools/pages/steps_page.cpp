#include "tools/pages/steps_page.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/input_error.hpp"
#include "coll/chooser.hpp"
#include "coll/registry/notation.hpp"
#include "coll/sample.hpp"
#include "coll/verify/fault.hpp"
#include "coll/verify/machine.hpp"
#include "observe/pages/page.hpp"

namespace tutti::tools {
namespace {

using coll::verify::Machine;

// All the data of a collective in one row of units, cut into tiles. A reduction's inputs lie on top
// of each other, and other inputs side by side.
class Mosaic {
 public:
  // Takes the root's call.
  explicit Mosaic(const coll::Call& call) : ranks_(call.peers.size()), tiles_(ranks_) {
    const coll::Traits& traits = traits_of(call.collective);
    const bool from_root =
        call.input.size() == 0 || traits.input == coll::Extent::each_rank_at_root;
    is_barrier_ = call.collective == coll::Collective::barrier;
    reduces_ = traits.has(coll::Traits::reduces);
    sources_ = from_root || reduces_ ? 1 : ranks_;
    length_ = call.input.size() == 0 ? call.output.count() : call.input.count();
    if (sources_ > 1) tiles_ *= call.input.size();
  }

  // Where each rank has several blocks to give, the tiles are shown with a row for each rank.
  int rows() const { return tiles_ > ranks_ ? ranks_ : 1; }

  // How much of each tile the rank holds, in percent.
  std::vector<int> held_by(int rank, Machine& machine) const {
    std::vector<int> percents(tiles_);
    const std::vector<int> contributors = contributors_at(rank, machine);
    const coll::Count units = std::ssize(contributors);
    for (int tile = 0; tile < tiles_; ++tile) {
      const coll::Count first = tile * units / tiles_;
      const coll::Count end = std::max(first + 1, (tile + 1) * units / tiles_);
      const int held = std::accumulate(contributors.begin() + first, contributors.begin() + end, 0);
      percents[tile] = static_cast<int>(100L * held / (end - first) / (reduces_ ? ranks_ : 1));
    }
    return percents;
  }

 private:
  // For each unit, the most ranks whose data are in any copy of it. A barrier's units are ranks.
  std::vector<int> contributors_at(int rank, Machine& machine) const {
    std::vector<int> counts(is_barrier_ ? ranks_ : sources_ * length_);
    for (int other = 0; is_barrier_ && other < ranks_; ++other)
      counts[other] = machine.sets().contains(machine.heard_from(rank), other) ? 1 : 0;
    for (const coll::verify::Cell& cell : machine.memory(rank).all_cells()) {
      if (!cell.symbol.defined()) continue;
      const int source = sources_ > 1 ? machine.sets().lowest(cell.symbol.contributors) : 0;
      int& count = counts.at(source * length_ + cell.symbol.position);
      count = std::max(count, machine.sets().size(cell.symbol.contributors));
    }
    return counts;
  }

  int ranks_;
  int tiles_;
  bool is_barrier_;
  bool reduces_;
  int sources_;
  coll::Count length_;  // of one source's data
};

// The first has no messages: it shows the start.
pages::Json steps_of(const coll::Plan& plan, std::span<const coll::Call> calls,
                     const Mosaic& mosaic) {
  constexpr std::size_t most_steps = 200;
  pages::Json steps = pages::Json::array();
  Machine machine;
  const auto record = [&](std::span<const Machine::Transfer> transfers) {
    pages::Json messages = pages::Json::array();
    for (const auto [from, to, units] : transfers) {
      if (from != to)
        messages.push_back({{"from", from}, {"to", to}, {"bytes", units * calls[0].unit_bytes}});
    }
    if (steps.empty() || !messages.empty()) steps.push_back({{"messages", messages}});
    if (steps.size() > most_steps + 1)
      throw InputError("{} takes more than {} steps; draw it with fewer ranks or a smaller --size",
                       plan.algorithm, most_steps);
    for (int rank = 0; rank < std::ssize(calls); ++rank)
      steps.back()["held"][rank] = mosaic.held_by(rank, machine);
  };
  try {
    machine.run_in_steps(
        calls, [&](const coll::Call& call) { return plan.schedule(call); }, record);
  } catch (const coll::verify::Fault& fault) {
    throw InputError("{} cannot be drawn: {}", plan.algorithm, fault.what());
  }
  return steps;
}

coll::CartesianSurroundings ring_of(const Drawing& drawing) {
  std::vector<coll::Place> places(drawing.ranks);
  for (int rank = 0; rank < drawing.ranks; ++rank)
    places[rank].node = rank / drawing.ranks_per_host;
  return {coll::Layout(places), {drawing.ranks}, true};
}

}  // namespace

std::string steps_page(const std::string& name, const std::vector<std::string>& plugins,
                       const Drawing& drawing) {
  constexpr coll::Count usual_bytes_for_a_rank = 32;
  const coll::Count bytes = drawing.bytes.value_or(usual_bytes_for_a_rank * drawing.ranks);
  coll::Chooser chooser("smpi", {}, plugins);
  const coll::Choice choice = parse_forced_choice(chooser.library(), name);
  const coll::CartesianSurroundings ring = ring_of(drawing);
  std::vector<coll::Call> calls;
  calls.reserve(drawing.ranks);
  for (int rank = 0; rank < drawing.ranks; ++rank)
    calls.push_back(coll::sample_call(choice.collective, drawing.ranks, rank, 0, bytes, ring));

  const coll::Plan& plan = chooser.plan(calls.front(), choice);
  if (plan.fell_back) throw InputError("{}", plan.note);
  const coll::Algorithm& algorithm = *plan.choice->algorithm;
  const Mosaic mosaic(calls.front());
  return pages::render("stepsPage",
                       {{"collective", name_of(plan.collective)},
                        {"reduces", traits_of(plan.collective).has(coll::Traits::reduces)},
                        {"algorithm", plan.algorithm},
                        {"parameters", plan.parameters},
                        {"idea", algorithm.idea},
                        {"cost", algorithm.cost},
                        {"reference", algorithm.reference},
                        {"ranks", drawing.ranks},
                        {"ranks_per_host", drawing.ranks_per_host},
                        {"bytes", bytes},
                        {"tile_rows", mosaic.rows()},
                        {"steps", steps_of(plan, calls, mosaic)}});
}

}  // namespace tutti::tools

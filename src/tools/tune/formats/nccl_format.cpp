// The file of NCCL's example tuner: a line for each range of sizes, of which the first that matches
// and is available wins. That tuner gives a call that no line matches a single channel, so the file
// has a line for every call, and spells out NCCL's own choice where nothing beats it.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "coll/nccl/channels.hpp"
#include "frontends/loader/load.hpp"
#include "tools/tune/formats/format.hpp"
#include "tools/tune/formats/library_families.hpp"
#include "tools/tune/timer.hpp"

namespace tutti::tools::tune {
namespace {

namespace nccl = coll::nccl;

constexpr std::string_view nccl_prefix = "nccl_";

// A line is for communicators of so many nodes and ranks, where -1 matches any.
struct Scope {
  int nodes = -1;
  int ranks = -1;
};

// What runs on one communicator of the tuned platform.
class Communicator {
 public:
  Communicator(const Tuning& tuning, const Terms& terms, int ranks)
      : tuning_(tuning),
        scenario_(with_ranks(tuning.cluster, ranks)),
        chooser_(chooser_for(terms, scenario_)) {}

  Scope scope() const { return {static_cast<int>(scenario_.node_count()), scenario_.ranks()}; }

  // With `is_tuned` false, NCCL's own choice.
  std::string lines(Scope scope, bool is_tuned) {
    std::string text;
    for (std::size_t index = 0; index < nccl::tuned_collectives.size(); ++index) {
      const coll::Collective collective = nccl::tuned_collectives[index];
      const drivers::CollectiveTimer timer(scenario_, chooser_, collective);
      const std::vector<Range> winners = is_tuned ? winners_of(collective) : std::vector<Range>{};

      // NCCL goes by the larger buffer.
      const coll::Call one = timer.calls_of(1)(0);
      const coll::Count blocks = std::max(one.input.count(), one.output.count());
      const auto add_line = [&](coll::Count from, std::uint64_t last, const std::string& way) {
        text += fmt::format("{},{},{},{},{},{}\n", nccl::collective_names[index], from * blocks,
                            last, way, scope.nodes, scope.ranks);
      };
      constexpr std::uint64_t no_end = std::numeric_limits<std::int64_t>::max();
      coll::Count from = 0;
      std::string way = way_at(timer, winners, 1);
      for (const coll::Count bytes : turning_points(winners)) {
        std::string next = way_at(timer, winners, bytes);
        if (next == way) continue;
        add_line(from, bytes * blocks - 1, way);
        from = bytes;
        way = std::move(next);
      }
      add_line(from, no_end, way);
      if (scope.nodes < 0) add_line(0, no_end, way_of(timer, timer.plan("nccl_ring", 1)));
    }
    return text;
  }

 private:
  static scenario::Scenario with_ranks(scenario::Options options, int ranks) {
    options.ranks = ranks;
    return loader::load(options);
  }

  std::vector<Range> winners_of(coll::Collective collective) const {
    for (const Outcome& outcome : tuning_.outcomes) {
      if (outcome.collective == collective && outcome.ranks == scenario_.ranks())
        return outcome.ranges;
    }
    return {};
  }

  // Where a winner starts or ends, and four sizes in each doubling for NCCL's own choice.
  static std::set<coll::Count> turning_points(const std::vector<Range>& winners) {
    std::set<coll::Count> sizes;
    for (coll::Count power = 4; power < coll::Count{1} << 36; power *= 2)
      sizes.insert({power, power / 4 * 5, power / 4 * 6, power / 4 * 7});
    for (const Range& range : winners)
      sizes.insert({range.from, range.to});
    sizes.erase(0);
    sizes.erase(endless);
    return sizes;
  }

  static std::string way_at(const drivers::CollectiveTimer& timer,
                            const std::vector<Range>& winners, coll::Count bytes) {
    const auto holds = [&](const Range& range) { return range.from <= bytes && bytes < range.to; };
    const auto winner = std::ranges::find_if(winners, holds);
    return way_of(timer, timer.plan(winner == winners.end() ? "" : winner->algorithm, bytes));
  }

  // "ring,ll128,16"
  static std::string way_of(const drivers::CollectiveTimer& timer, const coll::Plan& plan) {
    const coll::Layout& layout = timer.calls_of(1)(0).surroundings->layout();
    const std::string shape = plan.algorithm.substr(nccl_prefix.size());
    const bool has_protocols = !plan.choice->values.empty();
    std::int64_t channels = has_protocols ? (*plan.choice)["channels"].number : 0;
    if (channels == 0) channels = nccl::Graph(layout).channels;
    if (shape.starts_with("nvls"))
      channels = layout.gpus().capability < 100 ? 16 : layout.nodes().size() > 1 ? 32 : 24;
    return fmt::format("{},{},{}", shape,
                       nccl::protocol_names[has_protocols ? (*plan.choice)["protocol"].number : 0],
                       channels);
  }

  const Tuning& tuning_;
  scenario::Scenario scenario_;
  coll::Chooser chooser_;
};

class NcclFormat final : public Format {
 public:
  explicit NcclFormat(Terms terms) : terms_(std::move(terms)) { terms_.selector = "nccl"; }

  bool covers(coll::Collective collective) const override {
    return std::ranges::count(nccl::tuned_collectives, collective) > 0;
  }

  std::vector<Family> families(coll::Collective collective, int ranks) const override {
    std::vector<Family> families = library_families(library_, collective, ranks, true);
    std::erase_if(families, [](const Family& one) { return !one.name.starts_with(nccl_prefix); });
    return families;
  }

  bool can_test_size(coll::Collective /*collective*/) const override { return true; }

  std::string write(const Tuning& tuning) const override {
    std::string text =
        provenance(tuning) +
        "# collective,least bytes,most bytes,algorithm,protocol,channels,nodes,ranks\n";
    std::set<int> counts;
    for (const Outcome& outcome : tuning.outcomes)
      counts.insert(outcome.ranks);
    for (const int ranks : counts) {
      Communicator tuned(tuning, terms_, ranks);
      text += fmt::format("\n# Tuned for {} GPUs.\n{}", ranks, tuned.lines(tuned.scope(), true));
    }
    Communicator whole(tuning, terms_, tuning.cluster.ranks);
    const Scope all = whole.scope();
    if (all.nodes > 1) {
      text +=
          "\n# Others within a node get NCCL's own choice for a full one.\n" +
          Communicator(tuning, terms_, divided_up(all.ranks, all.nodes)).lines({.nodes = 1}, false);
    }
    return text +
           fmt::format("\n# The rest get its choice for {} GPUs, or else a ring.\n", all.ranks) +
           whole.lines({}, false);
  }

  std::string instructions(const std::string& path) const override {
    return fmt::format(
        "Use it with NCCL's example tuner:\n  export NCCL_TUNER_PLUGIN=libnccl-tuner-example.so "
        "NCCL_TUNER_CONFIG_FILE={}\n",
        path);
  }

 private:
  static int divided_up(int ranks, int nodes) {
    return static_cast<int>(coll::ceil_div(ranks, nodes));
  }

  Terms terms_;
  coll::Library library_;
};

}  // namespace

std::unique_ptr<Format> nccl_format(const Terms& terms) {
  return std::make_unique<NcclFormat>(terms);
}

}  // namespace tutti::tools::tune

// MPICH's selection file. Its tests can keep any call from an algorithm that cannot take it.

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "coll/registry/collectives.hpp"
#include "tools/tune/formats/format.hpp"
#include "tools/tune/formats/mpich_tree.hpp"

namespace tutti::tools::tune {
namespace {

constexpr std::string_view mpich_scope = "The rules are for MPICH 3.4 to 5.0.";

struct MpichAlgorithm {
  std::string name;
  std::vector<std::string> guards{};

  std::string alias() const { return "mpich:" + name; }
};

// The blocking algorithms whose very messages Tutti sends.
std::vector<MpichAlgorithm> mpich_algorithms(coll::Collective collective) {
  using enum coll::Collective;
  const std::vector<std::string> power_of_two{"comm_size=pow2"};
  const std::vector<std::string> commutative{"is_commutative=yes"};
  const std::vector<std::string> long_and_built_in{"is_op_built_in=yes", "!count<pow2"};
  const std::vector<std::string> not_in_place{"!is_sendbuf_inplace=yes"};
  switch (collective) {
    case allgather:
    case allgatherv:
      return {{"brucks"}, {"recursive_doubling", power_of_two}, {"ring"}};
    case allreduce:
      return {{"recursive_doubling"}, {"reduce_scatter_allgather", long_and_built_in}};
    case alltoall:
      return {{"brucks", not_in_place}, {"scattered", not_in_place}, {"pairwise", not_in_place}};
    case barrier:
      return {{"dissemination"}};
    case bcast:
      return {{"binomial"}, {"scatter_recursive_doubling_allgather"}, {"scatter_ring_allgather"}};
    case reduce:
      return {{"binomial"}, {"reduce_scatter_gather", long_and_built_in}};
    case reduce_scatter:
      // In place, with unequal blocks, `pairwise` can abort on a copy that overlaps.
      return {{"recursive_doubling"},
              {"recursive_halving", commutative},
              {"pairwise", {"is_commutative=yes", "is_block_regular=yes"}}};
    case reduce_scatter_block:
      // `noncommutative` corrupts memory with a datatype whose lower bound is not zero.
      return {
          {"recursive_doubling"}, {"recursive_halving", commutative}, {"pairwise", commutative}};
    case scan:
      return {{"recursive_doubling"}};
    default:
      return {};
  }
}

bool has_size(coll::Collective collective) {
  return collective != coll::Collective::barrier && collective != coll::Collective::scan;
}

// Where each rank has one block for all, or all for one, MPICH adds them up.
bool tests_total_size(coll::Collective collective) {
  const coll::Traits& traits = traits_of(collective);
  return (traits.input == coll::Extent::each_rank) != (traits.output == coll::Extent::each_rank);
}

mpich::Rule mpich_rule(const Outcome& outcome, const Range& range) {
  mpich::Rule rule{{"!comm_type=inter", fmt::format("!comm_size<={}", outcome.fewest_ranks - 1),
                    fmt::format("comm_size<={}", outcome.most_ranks)}};
  const bool is_total = tests_total_size(outcome.collective);
  const auto below = [&](coll::Count bytes) {
    // Its bounds have 32 bits.
    const auto bound = std::min<coll::Count>(bytes * (is_total ? outcome.ranks : 1) - 1, INT_MAX);
    return fmt::format("{}_msg_size<={}", is_total ? "total" : "avg", bound);
  };
  if (range.from > 0) rule.tests.push_back("!" + below(range.from));
  if (has_size(outcome.collective)) rule.tests.push_back(below(std::min(range.to, huge_call)));

  const std::vector<MpichAlgorithm> all = mpich_algorithms(outcome.collective);
  const auto algorithm = std::ranges::find(all, range.algorithm, &MpichAlgorithm::alias);
  rule.tests.insert(rule.tests.end(), algorithm->guards.begin(), algorithm->guards.end());
  rule.algorithm = "intra_" + algorithm->name;
  return rule;
}

class MpichFormat final : public Format {
 public:
  std::vector<Family> families(coll::Collective collective, int /*ranks*/) const override {
    std::vector<Family> families;
    for (const MpichAlgorithm& algorithm : mpich_algorithms(collective))
      families.push_back({algorithm.alias()});
    return families;
  }

  bool can_test_size(coll::Collective collective) const override { return has_size(collective); }

  std::string imposed(coll::Collective collective) const override {
    return collective == coll::Collective::barrier ? "mpich:dissemination" : "";
  }

  std::string write(const Tuning& tuning) const override {
    std::vector<mpich::Section> sections = mpich::default_sections();
    for (mpich::Section& section : sections) {
      std::vector<mpich::Rule> tuned;
      for (const Outcome& outcome : tuning.outcomes) {
        if (name_of(outcome.collective) != section.collective ||
            !imposed(outcome.collective).empty())
          continue;
        for (const Range& range : outcome.ranges) {
          if (!range.algorithm.empty()) tuned.push_back(mpich_rule(outcome, range));
        }
      }
      section.rules.insert(section.rules.begin(), tuned.begin(), tuned.end());
    }
    return mpich::to_tree(sections, mpich_scope);
  }

  std::string instructions(const std::string& path) const override {
    return fmt::format(
        "Use it with:\n  MPIR_CVAR_DEVICE_COLLECTIVES=none "
        "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE={} mpiexec ...\n"
        "{} Under them, a barrier does not go node by node.\n",
        path, mpich_scope);
  }
};

}  // namespace

std::unique_ptr<Format> mpich_format() {
  return std::make_unique<MpichFormat>();
}

}  // namespace tutti::tools::tune

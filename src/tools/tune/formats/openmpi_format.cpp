// Open MPI's dynamic rules: a stream of integers, in the form that all versions read. The last
// block that starts at or below the communicator's size applies, and in it the last such rule.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "coll/registry/notation.hpp"
#include "tools/tune/assumptions.hpp"
#include "tools/tune/formats/format.hpp"
#include "tools/tune/formats/openmpi_catalogue.hpp"

namespace tutti::tools::tune {
namespace {

constexpr std::string_view alias_prefix = "openmpi:";

// By where they start.
using OpenMpiRules = std::map<coll::Count, std::string>;
using OpenMpiBlocks = std::map<int, OpenMpiRules>;

std::string commented(std::string_view numbers, std::string_view comment) {
  return fmt::format("{:<28} # {}\n", numbers, comment);
}

// An algorithm of "" is the built-in choice.
OpenMpiRules rules_for(const Outcome& outcome, openmpi::Size size) {
  if (size == openmpi::Size::useless) return {{0, outcome.ranges.front().algorithm}};
  // An in-place call may give a size of 0 whatever its data, and is left to the built-in choice.
  OpenMpiRules rules{{0, ""}};
  const coll::Count blocks = size == openmpi::Size::all_blocks ? outcome.ranks : 1;
  for (const Range& range : outcome.ranges) {
    if (range.algorithm.empty()) continue;
    rules[std::max<coll::Count>(range.from * blocks, 1)] = range.algorithm;
    rules[range.to == endless ? std::max(huge_call, range.from * blocks * 2) : range.to * blocks] =
        "";
  }
  return rules;
}

OpenMpiBlocks blocks_for(const Tuning& tuning, coll::Collective collective, openmpi::Size size) {
  const OpenMpiRules built_in{{0, ""}};
  OpenMpiBlocks blocks;
  for (const Outcome& outcome : tuning.outcomes) {
    if (outcome.collective != collective || !changes_anything(outcome)) continue;
    // The first block would take smaller communicators too, and the last all larger ones.
    blocks[1] = built_in;
    blocks[outcome.fewest_ranks] = rules_for(outcome, size);
    blocks[outcome.most_ranks + 1] = built_in;
  }
  return blocks;
}

class OpenMpiFormat final : public Format {
 public:
  explicit OpenMpiFormat(Terms terms) : terms_(std::move(terms)) {}

  bool covers(coll::Collective collective) const override {
    return openmpi::entry_of(collective) != nullptr;
  }

  bool heeds_assumptions() const override { return true; }

  std::vector<Family> families(coll::Collective collective, int ranks) const override {
    using enum openmpi::Algorithm::Trait;
    const openmpi::Entry* entry = openmpi::entry_of(collective);
    const bool has_valid_types = terms_.assume_valid_types || terms_.assume_same_types;
    if (entry->has(openmpi::Entry::reads_ignored_type) && !has_valid_types) return {};
    // A rank rounds a segment to whole elements, and only in a reduction are those the same on all.
    const bool may_cut =
        terms_.assume_same_types || traits_of(collective).has(coll::Traits::reduces);
    std::vector<Family> families;
    for (const openmpi::Algorithm& algorithm : entry->algorithms) {
      if (algorithm.has(reorders) && !terms_.assume_commutative) continue;
      if (algorithm.has(same_types) && !terms_.assume_same_types) continue;
      Family family{fmt::format("{}{}", alias_prefix, algorithm.name)};
      if (algorithm.has(segments) && may_cut)
        family.knobs.push_back(segment_knob("0", algorithm.has(segments_blocks) ? ranks : 1));
      if (algorithm.has(chains)) family.knobs.push_back(number_knob("chains", {2, 4, 8}, ranks));
      families.push_back(std::move(family));
    }
    return families;
  }

  bool can_test_size(coll::Collective collective) const override {
    return size_of(*openmpi::entry_of(collective)) != openmpi::Size::useless;
  }

  std::string write(const Tuning& tuning) const override {
    std::string body;
    int collectives = 0;
    for (const coll::Collective collective : coll::all_collectives()) {
      const openmpi::Entry* entry = openmpi::entry_of(collective);
      if (entry == nullptr) continue;
      const OpenMpiBlocks blocks = blocks_for(tuning, collective, size_of(*entry));
      if (blocks.empty()) continue;
      ++collectives;
      body += "\n" + commented(fmt::format("{} {}", entry->number, blocks.size()),
                               fmt::format("{}, and its blocks", name_of(collective)));
      for (const auto& [ranks, rules] : blocks)
        body += block_text(*entry, ranks, rules);
    }
    return provenance(tuning) + scope("# ") +
           "# A rule is: from bytes, algorithm, fanout, segment bytes.\n" +
           commented(std::to_string(collectives), "collectives") + body;
  }

  // The components that are switched off would take the calls before the rules see them.
  std::string instructions(const std::string& path) const override {
    return fmt::format(
        "Use it with:\n  mpirun --mca coll '^han,hcoll,ucc' --mca coll_tuned_use_dynamic_rules 1 "
        "--mca coll_tuned_dynamic_rules_filename {} ...\n{}",
        path, scope(""));
  }

 private:
  // Which versions and programs the rules are for.
  std::string scope(std::string_view line_start) const {
    std::string text = fmt::format("{}The rules are for Open MPI 4.1 to 6.0.\n", line_start);
    for (const Assumption& assumption : assumptions) {
      if (terms_.*assumption.is_made)
        text += fmt::format("{}They are right only if {}.\n", line_start, assumption.promise);
    }
    return text;
  }

  openmpi::Size size_of(const openmpi::Entry& entry) const {
    const bool is_risky = entry.has(openmpi::Entry::sizes_differ) && !terms_.assume_same_types;
    return is_risky ? openmpi::Size::useless : entry.size;
  }

  std::string block_text(const openmpi::Entry& entry, int ranks, const OpenMpiRules& rules) const {
    std::string text =
        commented(fmt::format("  {} {}", ranks, rules.size()), "from so many ranks, so many rules");
    for (const auto& [from, algorithm] : rules) {
      text += commented(fmt::format("    {} {}", from, numbers_of(entry, algorithm)),
                        algorithm.empty() ? "the built-in choice" : algorithm);
    }
    return text;
  }

  std::string numbers_of(const openmpi::Entry& entry, const std::string& text) const {
    using enum openmpi::Algorithm::Trait;
    if (text.empty()) return "0 0 0";
    const coll::Choice choice = parse_choice(library_, entry.collective, text);
    const openmpi::Algorithm& algorithm = *std::ranges::find(
        entry.algorithms, choice.name.substr(alias_prefix.size()), &openmpi::Algorithm::name);
    const auto fanout = algorithm.has(chains)  ? choice["chains"].number
                        : algorithm.has(radix) ? 2
                                               : 0;
    return fmt::format("{} {} {}", algorithm.number, fanout,
                       algorithm.has(segments) ? choice["segment"].number : 0);
  }

  Terms terms_;
  coll::Library library_;
};

}  // namespace

std::unique_ptr<Format> openmpi_format(const Terms& terms) {
  return std::make_unique<OpenMpiFormat>(terms);
}

}  // namespace tutti::tools::tune

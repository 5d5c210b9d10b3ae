// The rule files that --selector reads.

#include <fmt/core.h>

#include <algorithm>

#include "base/units.hpp"
#include "coll/registry/call_size.hpp"
#include "coll/registry/notation.hpp"
#include "tools/tune/formats/format.hpp"
#include "tools/tune/formats/library_families.hpp"

namespace tutti::tools::tune {
namespace {

// Any call that an algorithm cannot take falls back. With these tests it does so without a note.
std::string guards_of(const coll::Algorithm& algorithm) {
  const std::pair<const coll::Restriction*, const char*> flags[] = {
      {&coll::needs::commutative, " commutative"},
      {&coll::needs::power_of_two, " power_of_two"},
      {&coll::needs::even_ranks, " even"},
      {&coll::needs::shared_nodes, " ranks_per_node>1"}};
  std::string guards;
  for (const auto& [restriction, flag] : flags) {
    if (std::ranges::count(algorithm.restrictions, restriction->what, &coll::Restriction::what) > 0)
      guards += flag;
  }
  return guards;
}

class TuttiFormat final : public Format {
 public:
  explicit TuttiFormat(const Terms& terms) : library_(terms.plugins), on_gpus_(terms.on_gpus) {}

  std::vector<Family> families(coll::Collective collective, int ranks) const override {
    return library_families(library_, collective, ranks, on_gpus_);
  }

  bool can_test_size(coll::Collective collective) const override {
    return has_common_size(traits_of(collective));
  }

  bool serves_nonblocking() const override { return true; }

  std::string write(const Tuning& tuning) const override {
    // Collectives with the same rules share a heading.
    std::vector<Section> sections;
    for (const coll::Collective collective : coll::all_collectives()) {
      const Section section{std::string(name_of(collective)), rules_of(tuning, collective)};
      const auto same = std::ranges::find(sections, section.rules, &Section::rules);
      if (same != sections.end())
        same->heading += " " + section.heading;
      else if (!section.rules.empty())
        sections.push_back(section);
    }
    std::string text =
        fmt::format("tutti-rules 1\n{}base {}\n", provenance(tuning), tuning.selector);
    for (const Section& section : sections)
      text += fmt::format("\n[{}]\n{}", section.heading, section.rules);
    return text;
  }

  std::string instructions(const std::string& path) const override {
    return fmt::format(
        "Use it with:\n  tutti run --selector {0} ...\n  mpiexec -n N tutti deploy --selector {0} "
        "...\n",
        path);
  }

 private:
  struct Section {
    std::string heading;
    std::string rules;
  };

  std::string tests_of(const Outcome& outcome, const Range& range) const {
    std::string tests =
        fmt::format("ranks>={} ranks<={}", outcome.fewest_ranks, outcome.most_ranks);
    if (range.from > 0) tests += " bytes>=" + format_bytes(range.from);
    if (range.to != endless) tests += " bytes<" + format_bytes(range.to);
    return tests +
           guards_of(*parse_choice(library_, outcome.collective, range.algorithm).algorithm);
  }

  std::string rules_of(const Tuning& tuning, coll::Collective collective) const {
    std::vector<std::pair<std::string, std::string>> rules;
    std::size_t width = 0;
    for (const Outcome& outcome : tuning.outcomes) {
      for (const Range& range : outcome.ranges) {
        if (outcome.collective != collective || range.algorithm.empty()) continue;
        rules.emplace_back(tests_of(outcome, range), range.algorithm);
        width = std::max(width, rules.back().first.size());
      }
    }
    std::string text;
    for (const auto& [tests, algorithm] : rules)
      text += fmt::format("{:{}} -> {}\n", tests, width, algorithm);
    return text;
  }

  coll::Library library_;
  bool on_gpus_;
};

}  // namespace

std::unique_ptr<Format> tutti_format(const Terms& terms) {
  return std::make_unique<TuttiFormat>(terms);
}

}  // namespace tutti::tools::tune

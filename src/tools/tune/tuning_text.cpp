#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/registry/collectives.hpp"
#include "tools/tune/assumptions.hpp"
#include "tools/tune/formats/format.hpp"
#include "tools/tune/tune.hpp"

namespace tutti::tools::tune {
namespace {

std::string sizes_text(const Range& range) {
  const std::string from = show_bytes(range.from);
  if (range.to == endless) return range.from == 0 ? "any size" : "from " + from;
  const std::string to = show_bytes(range.to);
  return range.from == 0 ? "below " + to : from + " to " + to;
}

// The least and the most, over the sizes that were tried.
std::string gain_text(const Outcome& outcome, const Range& range) {
  std::vector<double> gains;
  for (const Heat& heat : outcome.heats) {
    if (heat.bytes >= range.from && heat.bytes < range.to) gains.push_back(heat.gain());
  }
  const std::string least = fmt::format("{:.2f}x", std::ranges::min(gains));
  const std::string most = fmt::format("{:.2f}x", std::ranges::max(gains));
  return least == most ? least : least + " to " + most;
}

std::string heading_of(const Outcome& outcome) {
  return fmt::format("{} on {}", name_of(outcome.collective), counted(outcome.ranks, "rank"));
}

std::string program_text(const Bill& bill) {
  const auto shown = [](double seconds) { return show_time(sim::from_seconds(seconds)); };
  return fmt::format(
      "The program took {}. It is predicted to take {} by default, and {} tuned: {:.2f}x.\n",
      shown(bill.as_run), shown(bill.by_default), shown(bill.tuned),
      bill.tuned > 0 ? bill.by_default / bill.tuned : 1);
}

}  // namespace

std::string prospects_text(const Tuning& tuning) {
  std::string text;
  for (const Assumption& assumption : assumptions) {
    std::string gains;
    for (const Outcome& outcome : tuning.outcomes) {
      const auto found = std::ranges::find(outcome.prospects, assumption.option, &Prospect::option);
      if (found != outcome.prospects.end())
        gains += fmt::format("  up to {:.2f}x for {}\n", found->gain, heading_of(outcome));
    }
    if (gains.empty()) continue;
    text += fmt::format("\nIf {},\n{} would gain a further:\n{}", assumption.promise,
                        assumption.option, gains);
  }
  return text;
}

std::string to_text(const Outcome& outcome) {
  const std::string heading = heading_of(outcome);
  if (!changes_anything(outcome)) return heading + ": the default stays\n";
  std::string text = heading + ":\n";
  for (const Range& range : outcome.ranges) {
    const bool stays = range.algorithm.empty();
    text += fmt::format("  {:<22} {:<18} {}\n", sizes_text(range),
                        stays ? "" : gain_text(outcome, range),
                        stays ? "the default" : range.algorithm);
  }
  return text;
}

std::string to_text(const Tuning& tuning) {
  std::string text = fmt::format("Predicted gains over the selector '{}', with a margin of {:g}%\n",
                                 tuning.selector, tuning.margin * 100);
  for (const std::string& platform : tuning.platforms)
    text += fmt::format("on {}\n", platform);
  text += "\n";
  for (const Outcome& outcome : tuning.outcomes)
    text += to_text(outcome);
  if (tuning.program && tuning.outcomes.empty()) text += "No call of the program was tuned.\n";
  text += "\n";
  if (tuning.program) text += program_text(*tuning.program);
  return text + tuning.instructions;
}

}  // namespace tutti::tools::tune

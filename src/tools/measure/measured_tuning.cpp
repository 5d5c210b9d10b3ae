#include "tools/measure/measured_tuning.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/loader/load.hpp"
#include "tools/tune/contests.hpp"

namespace tutti::tools {
namespace {

// The first, the middle and the last of each range.
std::vector<const tune::Heat*> heats_to_measure(const tune::Outcome& outcome) {
  std::vector<const tune::Heat*> chosen;
  for (const tune::Range& range : outcome.ranges) {
    std::vector<const tune::Heat*> within;
    for (const tune::Heat& heat : outcome.heats) {
      if (heat.bytes >= range.from && heat.bytes < range.to) within.push_back(&heat);
    }
    for (std::size_t index = 0; index < within.size(); ++index) {
      if (index == 0 || index == within.size() / 2 || index + 1 == within.size())
        chosen.push_back(within[index]);
    }
  }
  return chosen;
}

// The library comes first, with no name; then the rule's algorithm, if there is a rule.
struct Field {
  std::vector<tune::Finisher> runners;
  bool has_rule = false;
};

Field field_of(const tune::Outcome& outcome, const tune::Heat& heat) {
  Field field{{{"", heat.by_default.seconds}}};
  field.has_rule = std::ranges::any_of(outcome.ranges, [&](const tune::Range& range) {
    return heat.bytes >= range.from && heat.bytes < range.to && !range.algorithm.empty();
  });
  if (field.has_rule) field.runners.push_back(heat.chosen);
  const auto rival = std::ranges::find_if(heat.finishers, [&](const tune::Finisher& each) {
    return each.algorithm != heat.chosen.algorithm;
  });
  if (rival != heat.finishers.end()) field.runners.push_back(*rival);
  return field;
}

struct Verdicts {
  int rules = 0;
  std::string losses;
};

std::string measure_outcome(const tune::Outcome& outcome, const tune::Tuning& tuning,
                            const tune::TuneOptions& options, RealJob& job, Verdicts& verdicts) {
  const std::vector<const tune::Heat*> heats = heats_to_measure(outcome);
  std::vector<RealTrial> trials;
  for (const tune::Heat* heat : heats) {
    for (const tune::Finisher& runner : field_of(outcome, *heat).runners) {
      trials.push_back({{outcome.collective, runner.algorithm, heat->bytes},
                        std::max(options.terms.calls_in_a_row, 1)});
    }
  }
  scenario::Options cluster = clusters_of(options, outcome.ranks).front();
  cluster.selector = tuning.selector;
  cluster.plugins = options.terms.plugins;
  const std::vector<Timing> timings = job.time(cluster, trials);

  const std::string heading =
      fmt::format("{} on {}", name_of(outcome.collective), counted(outcome.ranks, "rank"));
  std::string text =
      fmt::format("\n{}{}\n  {:10} {:>14} {:>14} {:>7}\n", job.notes_on(loader::load(cluster)),
                  heading, "", "predicted", "measured", "gain");
  auto timing = timings.begin();
  for (const tune::Heat* heat : heats) {
    const Field field = field_of(outcome, *heat);
    const double librarys = sim::to_seconds(timing->time.value_or(0));
    for (std::size_t index = 0; index < field.runners.size(); ++index, ++timing) {
      const tune::Finisher& runner = field.runners[index];
      const bool is_rule = field.has_rule && index == 1;
      const bool is_chosen = is_rule || (!field.has_rule && index == 0);
      const double seconds = sim::to_seconds(timing->time.value_or(0));
      const bool has_gain = index > 0 && seconds > 0 && librarys > 0;
      text += fmt::format("  {:10} {:14.3f} {:>14} {:>7} {} {}{}\n",
                          index == 0 ? show_bytes(heat->bytes) : "", runner.seconds * 1e6,
                          timing->time ? fmt::format("{:.3f}", seconds * 1e6) : "-",
                          has_gain ? fmt::format("{:.2f}x", librarys / seconds) : "",
                          is_chosen ? '*' : ' ', index == 0 ? "the library" : runner.algorithm,
                          timing->note.empty() ? "" : ": " + timing->note);
      if (!is_rule || !has_gain) continue;
      ++verdicts.rules;
      if (seconds > (1 + tuning.margin) * librarys) {
        verdicts.losses +=
            fmt::format("  {} at {}: {} takes {:.2f} times as long\n", heading,
                        show_bytes(heat->bytes), runner.algorithm, seconds / librarys);
      }
    }
  }
  return text;
}

}  // namespace

void fit_to(const RealJob& job, tune::TuneOptions& options) {
  if (options.terms.format == "nccl") options.cluster.gpus = true;
  if (options.ranks.empty() && options.profile.empty()) options.ranks = {job.size()};
  if (options.terms.format == "tutti" && options.terms.selector.empty())
    options.terms.selector = job.selector();
  job.fit(options.cluster, options.ranks.empty() ? job.size() : std::ranges::min(options.ranks));
}

std::string measure(const tune::Tuning& tuning, const tune::TuneOptions& options, RealJob& job) {
  std::string text = fmt::format(
      "\nMicroseconds, measured with {}; * marks what the rules choose, and a gain is over the "
      "library.\nThe library is predicted as the selector '{}'.\n",
      job.library(), tuning.selector);
  Verdicts verdicts;
  for (const tune::Outcome& outcome : tuning.outcomes) {
    if (outcome.ranks <= job.size()) {
      text += measure_outcome(outcome, tuning, options, job, verdicts);
    } else {
      text += fmt::format("\n{} on {} is not measured: the job has {}\n",
                          name_of(outcome.collective), counted(outcome.ranks, "rank"), job.size());
    }
  }
  if (!verdicts.losses.empty())
    return text + "\nThese rules lose to the library by more than the margin:\n" + verdicts.losses;
  if (verdicts.rules > 0) text += "\nNo rule loses to the library by more than the margin.\n";
  return text;
}

}  // namespace tutti::tools

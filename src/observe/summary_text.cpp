#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "observe/summary.hpp"

namespace tutti::observe {
namespace {

std::string computation(const Summary& summary) {
  if (!summary.compute_measured) return "not counted";
  if (summary.measured_in_flops)
    return fmt::format("the trace's flops, at {} times each host's speed", summary.core_speed);
  if (summary.real_speed > 0) {
    return fmt::format("measured; a second on this machine counts as {:g} flops",
                       summary.real_speed / summary.core_speed);
  }
  if (summary.measured_elsewhere) {
    const bool has_speeds = summary.core_speeds_of_nodes != std::pair(1.0, 1.0);
    return fmt::format(
        "the trace's{}{}",
        summary.core_speed == 1 ? "" : fmt::format(", {:g} times as fast", summary.core_speed),
        has_speeds ? "; nodes.core_speed does not apply to it, but scale.speed does" : "");
  }
  const double least = summary.core_speed * summary.core_speeds_of_nodes.first;
  const double most = summary.core_speed * summary.core_speeds_of_nodes.second;

  if (least == 1 && most == 1) return "measured; a simulated core is as fast as this machine's";
  return fmt::format("measured; a simulated core is {:g}{} times as fast as this machine's", least,
                     least < most ? fmt::format(" to {:g}", most) : "");
}

std::string error_to_expect(const model::Trust& trust) {
  if (!trust.median_error) return "unknown: " + trust.source;
  return fmt::format("{:.0f}% in communication, {}", std::max(100 * *trust.median_error, 1.0),
                     trust.source);
}

std::string threads_of(const ThreadUse& use) {
  const std::string text = fmt::format("{}{} a rank, on {}", use.threads > 1 ? "up to " : "",
                                       use.threads, counted(use.cores, "core"));
  if (use.threads > use.cores) return text + ", so they take turns to compute";
  return use.is_held_to_one ? text + "; OMP_NUM_THREADS or --ranks-per-host asks for more" : text;
}

std::string what_ran(const CollectiveUse& use) {
  std::string text = use.algorithm;
  if (!use.parameters.empty()) text += "," + use.parameters;
  text += ", " + counted(use.calls, "call");
  if (!use.note.empty()) return fmt::format("{} ({})", text, use.note);
  if (use.asked_for != use.algorithm) return fmt::format("{} (as {})", text, use.asked_for);
  return text;
}

std::string what_became_of(const KernelUse& use) {
  const std::string text =
      fmt::format("{}, {}", use.name, counted(use.launches, "launch", "launches"));
  if (use.duration) return fmt::format("{} of {}", text, show_time(*use.duration, 4));
  return use.is_skipped ? text + " of next to no time; see --kernel" : text;
}

}  // namespace

std::string to_text(const Summary& summary) {
  const bool finished = summary.ending == Ending::finished;
  const int digits = known_digits(!summary.compute_measured || summary.ranks_as == "trace");
  std::vector<std::pair<std::string, std::string>> rows{
      {finished ? "predicted time" : "time so far", show_time(summary.simulated, digits)},
      {"messages", fmt::format("{}, carrying {}", show_count(summary.traffic.messages),
                               show_bytes(summary.traffic.bytes))},
      {"model", fmt::format("{}, tolerance {}", summary.model, summary.tolerance)},
      {"computation", computation(summary)}};
  if (summary.threads.is_threaded) rows.emplace_back("threads", threads_of(summary.threads));
  if (summary.joules)
    rows.emplace(rows.begin() + 1, "energy", show_energy(*summary.joules, digits));
  if (summary.trust && finished && summary.traffic.messages > 0)
    rows.emplace_back("error to expect", error_to_expect(*summary.trust));
  if (!summary.obstacle_to_fibers.empty())
    rows.emplace_back("ranks",
                      fmt::format("{}, since {}", summary.ranks_as, summary.obstacle_to_fibers));
  for (const CollectiveUse& use : summary.collectives)
    rows.emplace_back(use.collective, what_ran(use));
  constexpr std::size_t most_kernels = 10;
  for (std::size_t index = 0; index < std::min(summary.kernels.size(), most_kernels); ++index) {
    const KernelUse& use = summary.kernels[index];
    rows.emplace_back(use.is_skipped ? "skipped kernel" : "kernel on the host",
                      what_became_of(use));
  }
  if (summary.kernels.size() > most_kernels)
    rows.emplace_back(
        "", fmt::format("and {} more; --json lists all", summary.kernels.size() - most_kernels));
  for (const std::string& note : summary.notes)
    rows.emplace_back("note", note);

  std::size_t width = 0;
  for (const auto& [label, value] : rows)
    width = std::max(width, label.size());
  std::string text =
      fmt::format("tutti: {} on {}\n", counted(summary.ranks, "rank"), summary.platform);
  for (const auto& [label, value] : rows)
    text += fmt::format("  {:{}}  {}\n", label, width, value);
  return text;
}

}  // namespace tutti::observe

#include "tools/sweep/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::tools {
namespace {

double median_seconds(const nlohmann::json& timed) {
  std::vector<double> times = timed.value("repeats_s", std::vector<double>());
  if (times.empty()) return timed.at("simulated_s");
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

std::optional<observe::Split> shares_of(const nlohmann::json& split) {
  const observe::Split seconds{split.at("computing_s"), split.at("transferring_s"),
                               split.at("waiting_s")};
  if (!(seconds.total() > 0)) return std::nullopt;
  return seconds / seconds.total();
}

std::string without_region(const std::string& wanted, const nlohmann::json& regions) {
  std::vector<std::string> names;
  for (const auto& region : regions.items())
    names.push_back(region.key());
  return fmt::format("it has no region {}; {}", quote(wanted),
                     names.empty() ? "mark one with MPI_Pcontrol" : offer_choices(wanted, names));
}

std::optional<double> times_as_fast(const SweepOutcome::Run& run, const SweepOutcome::Run& base) {
  if (run.seconds.value_or(0) == 0 || base.seconds.value_or(0) == 0) return std::nullopt;
  return *base.seconds / *run.seconds;
}

}  // namespace

double simulated_seconds(const std::string& summary) {
  return nlohmann::json::parse(summary).at("simulated_s");
}

double timed_seconds(const std::string& summary) {
  return nlohmann::json::parse(summary).at("timed_s");
}

std::vector<std::string> enter_figures(const std::string& summary, const std::string& region,
                                       SweepOutcome::Run& run) {
  const nlohmann::json whole = nlohmann::json::parse(summary);
  const nlohmann::json& regions = whole.at("regions");
  if (!region.empty() && !regions.contains(region)) {
    run.failure = without_region(region, regions);
    return {};
  }
  const nlohmann::json& timed = region.empty() ? whole : regions.at(region);
  run.seconds = median_seconds(timed);
  run.shares = shares_of(timed.at("split"));
  run.is_exact = whole.at("compute") == "none";
  run.messages = whole.at("messages");
  run.bytes = whole.at("bytes");
  if (whole.contains("joules")) run.joules = whole.at("joules").get<double>();
  return whole.at("notes");
}

void compare_runs(SweepOutcome& outcome) {
  for (SweepOutcome::Series& series : outcome.series) {
    const auto base = std::ranges::find_if(
        series.runs, [](const SweepOutcome::Run& run) { return run.seconds.value_or(0) > 0; });
    if (base == series.runs.end()) continue;
    for (std::size_t at = 0; at < series.runs.size(); ++at) {
      SweepOutcome::Run& run = series.runs[at];
      run.gain = times_as_fast(run, outcome.series.front().runs[at]);
      const std::optional<double> ratio = times_as_fast(run, *base);
      if (!ratio) continue;
      const double growth = static_cast<double>(run.ranks) / base->ranks;
      run.speedup = outcome.is_weak ? *ratio * growth : *ratio;
      run.efficiency = *run.speedup / growth;
    }
  }
}

}  // namespace tutti::tools

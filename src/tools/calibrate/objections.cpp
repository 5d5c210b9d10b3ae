#include "tools/calibrate/objections.hpp"

#include <algorithm>
#include <map>

#include "base/units.hpp"
#include "machine/figures.hpp"

namespace tutti::calibrate {
namespace {

// MPI takes about 0.9 us over the best networks, and under 2 us between the farthest cores.
constexpr double least_between_nodes = 0.65e-6;
constexpr double most_inside_node = 5e-6;

// The bytes per second that one node can send, if that is known.
std::optional<double> capacity_of_node(const Skeleton& skeleton) {
  const machine::Entry network = machine::Entry(skeleton.keys()).table("network");
  if (!skeleton.is_data_sheet() || !network.has("bandwidth") || skeleton.keys().find("link"))
    return std::nullopt;
  const scenario::Scenario alone = skeleton.scenario({.ranks = 1});
  const auto cables = std::max<std::size_t>(2 * alone.machine->torus_shape().size(), 1);
  const double factor =
      machine::Entry(skeleton.keys()).table("scale").parse_or("bandwidth", machine::to_factor, 1.0);
  return network["bandwidth"].parse(machine::to_bandwidth) * factor *
         static_cast<double>(cables * skeleton.inside().nics);
}

// The most that left the first node in a second.
double peak_rate(const Series& series) {
  const Experiment& experiment = series.experiment;
  const Pattern pattern = experiment.pattern;
  const bool has_window = pattern == Pattern::window || pattern == Pattern::windows ||
                          pattern == Pattern::windows_both_ways;
  const double messages =
      (has_window ? experiment.window : 1) *
      (is_of_one_pair(pattern) ? 1 : std::min(experiment.distance, experiment.job.ranks_per_node));
  double peak = 0;
  for (const Sample& sample : series.samples)
    peak = std::max(peak, messages * static_cast<double>(sample.bytes) / sample.seconds);
  return peak;
}

std::optional<std::string> objection_to(const Series& series, std::optional<double> capacity) {
  constexpr double leeway = 1.1;
  constexpr std::int64_t short_bytes = 64;
  const Experiment& experiment = series.experiment;
  if (experiment.pattern == Pattern::collective) return std::nullopt;

  // The probe names its hosts, so only its platform can be wrong.
  const bool shows_latency = experiment.job.hosts.empty() &&
                             experiment.pattern == Pattern::pingpong &&
                             series.samples.front().bytes <= short_bytes;
  const std::string latency = format_latency(series.latency());
  if (experiment.job.share_a_node(0, experiment.distance)) {
    if (!shows_latency || series.latency() <= most_inside_node) return std::nullopt;
    return fmt::format(
        "a latency of {} is too long for shared memory; if its ranks were on two nodes, give it as "
        "a plain FILE",
        latency);
  }
  if (shows_latency && series.latency() < least_between_nodes)
    return fmt::format(
        "no network has a latency of {}; if its ranks shared a node, give it as --inside-node FILE",
        latency);
  if (!capacity || peak_rate(series) <= leeway * *capacity) return std::nullopt;
  return fmt::format(
      "{:.3g} GB/s is faster than a node's links, of {}; if its ranks shared a node, give it as "
      "--inside-node FILE, or else correct network.bandwidth or nodes.nics",
      peak_rate(series) / 1e9, format_bandwidth(*capacity));
}

}  // namespace

std::string remove_impossible_files(const Skeleton& skeleton, Measurements& measurements) {
  const std::optional<double> capacity = capacity_of_node(skeleton);
  std::map<std::string, std::string> objections;  // by file
  for (const Series& series : measurements.series) {
    if (const std::optional<std::string> objection = objection_to(series, capacity))
      objections.emplace(series.file, *objection);
  }
  std::erase_if(measurements.series,
                [&](const Series& one) { return objections.contains(one.file); });

  std::string notes;
  for (const auto& [file, objection] : objections) {
    if (measurements.series.empty()) throw InputError("{}: {}", file, objection);
    notes += fmt::format("tutti: warning: left out {}: {}\n", file, objection);
  }
  return notes;
}

}  // namespace tutti::calibrate

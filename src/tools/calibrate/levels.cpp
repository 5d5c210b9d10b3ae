#include "tools/calibrate/levels.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace tutti::calibrate {
namespace {

// A core at each distance from core 0, the nearest first.
std::vector<std::uint32_t> cores_by_level(const machine::Inside& inside) {
  std::vector<std::uint32_t> cores = {1};
  for (std::uint32_t core = 2; core < inside.cores; ++core) {
    if (inside.nearness(0, core) > inside.nearness(0, cores.back())) cores.push_back(core);
  }
  return cores;
}

// An empty message touches less memory, and so shows the distance less clearly.
double latency_with_data(const Series& series) {
  double least = INFINITY;
  for (const Sample& sample : series.samples)
    least = sample.bytes > 0 ? std::min(least, sample.seconds) : least;
  return std::isinf(least) ? series.latency() : least;
}

}  // namespace

void assign_levels(const machine::Inside& inside, Measurements& measurements) {
  constexpr double clear_difference = 1.25;
  constexpr std::int64_t short_bytes = 64;
  std::map<std::string, double> latencies;  // by file
  double least = INFINITY;
  double most = 0;
  for (const Series& series : measurements.series) {
    const Experiment& experiment = series.experiment;
    if (!experiment.job.is_pair_inside_node() || experiment.pattern != Pattern::pingpong ||
        series.samples.front().bytes > short_bytes)
      continue;
    const double latency = latencies[series.file] = latency_with_data(series);
    least = std::min(least, latency);
    most = std::max(most, latency);
  }

  const std::vector<std::uint32_t> cores = cores_by_level(inside);
  for (Series& series : measurements.series) {
    Job& job = series.experiment.job;
    if (!job.is_pair_inside_node()) continue;
    const auto latency = latencies.find(series.file);
    const bool is_known = latency != latencies.end() && most > clear_difference * least;
    const double position =
        is_known ? std::log(latency->second / least) / std::log(most / least) : 0;
    // A table's two ranks are placed as `tutti bench` would place them.
    if (latency != latencies.end() || series.experiment.pattern != Pattern::collective)
      job.second_core = cores[std::lround(position * static_cast<double>(cores.size() - 1))];
  }
}

}  // namespace tutti::calibrate

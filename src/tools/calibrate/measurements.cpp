#include "tools/calibrate/measurements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "coll/registry/collectives.hpp"

namespace tutti::calibrate {

int Job::nodes() const {
  if (hosts.empty()) return (ranks + ranks_per_node - 1) / ranks_per_node;
  return static_cast<int>(std::set(hosts.begin(), hosts.end()).size());
}

bool Job::share_a_node(int one, int other) const {
  return hosts.empty() ? one / ranks_per_node == other / ranks_per_node
                       : hosts[one] == hosts[other];
}

std::string_view Experiment::name() const {
  if (pattern == Pattern::collective) return coll::name_of(collective);
  return pattern_names[static_cast<std::size_t>(pattern)];
}

std::string Experiment::title() const {
  std::string text(name());
  if (!algorithm.empty()) text += " by " + algorithm;
  if (is_of_one_pair(pattern))
    text += job.share_a_node(0, distance) ? " inside a node" : " between nodes";
  else
    text += fmt::format(" of {} on {}", counted(job.ranks, job.on_gpus ? "GPU" : "rank"),
                        counted(job.nodes(), "node"));
  return distance > 1 ? fmt::format("{}, {} apart", text, distance) : text;
}

double Series::latency() const {
  return std::ranges::min(samples, {}, &Sample::seconds).seconds;
}

void Measurements::merge_repeats() {
  std::map<Experiment, std::map<std::int64_t, std::vector<Sample>>> repeats;
  std::erase_if(series, [&](const Series& each) {
    const auto [sizes, is_first] = repeats.try_emplace(each.experiment);
    for (const Sample& sample : each.samples)
      sizes->second[sample.bytes].push_back(sample);
    return !is_first;
  });
  for (Series& each : series) {
    each.samples.clear();
    for (auto& [bytes, samples] : repeats[each.experiment]) {
      std::ranges::sort(samples, {}, &Sample::seconds);
      Sample& median = each.samples.emplace_back(samples[samples.size() / 2]);
      median.seconds = (median.seconds + samples[(samples.size() - 1) / 2].seconds) / 2;
    }
  }
}

std::size_t Measurements::sample_count() const {
  std::size_t count = 0;
  for (const Series& each : series)
    count += each.samples.size();
  return count;
}

}  // namespace tutti::calibrate

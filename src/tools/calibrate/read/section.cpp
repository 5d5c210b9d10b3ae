#include "tools/calibrate/read/section.hpp"

#include "base/text.hpp"

namespace tutti::calibrate {

void Findings::add(const Row& row, const Experiment& experiment, Sample sample) {
  constexpr std::size_t most_samples = 10000;
  if (++count_ > most_samples)
    row.refuse(fmt::format("there may be at most {} measurements", most_samples));
  const auto [place, is_new] = series_.try_emplace(experiment, all_.series.size());
  if (is_new) all_.series.push_back({source_.path, experiment});
  all_.series[place->second].samples.push_back(sample);
}

Job Findings::pair() const {
  return {.ranks = 2, .ranks_per_node = source_.nodes == 1 ? 2 : 1};
}

std::optional<Job> Findings::job(const Row& row, int ranks) {
  if (const int started = source_.nodes * source_.ranks_per_node; started > 0) {
    if (ranks > started) {
      row.refuse(fmt::format("this ran on {} ranks, but --on {}x{} has only {}", ranks,
                             source_.nodes, source_.ranks_per_node, started));
    }
    return Job{ranks > 0 ? ranks : started, source_.ranks_per_node};
  }
  if (source_.nodes == 1 && ranks > 0) return Job{ranks, ranks};
  if (ranks == 2) return pair();
  lacks_a_job_ = true;
  return std::nullopt;
}

}  // namespace tutti::calibrate

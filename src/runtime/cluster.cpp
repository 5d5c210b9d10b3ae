#include "runtime/cluster.hpp"

#include "kernel/kernel.hpp"
#include "runtime/place_ranks.hpp"
#include "support/input_error.hpp"

namespace tutti::runtime {

Cluster::Cluster(const ClusterOptions& options)
    : site_(options), placement_(place_ranks(options, site_)), tolerance_(options.tolerance) {
  if (ranks() > kernel::max_ranks)
    throw InputError("there is room for {} ranks, and at most {} can run; say how many", ranks(),
                     kernel::max_ranks);
  if (model() == "smpi") apply_host_settings(platform(), hosts(), site_.settings.protocol);
  kernel::Protocol& protocol = site_.settings.protocol;
  if (options.strict) protocol.eager_limit = protocol.early_limit = 0;
  if (options.seed >= 0) protocol.shuffle_wildcards(options.seed);
}

RunOptions Cluster::with_settings(RunOptions options) const {
  options.measure_compute = settings().simulate_computation.value_or(options.measure_compute);
  // SMPI's users lower it to save memory, which an unused stack does not take here.
  if (settings().stack_bytes > RunOptions().stack_size)
    options.stack_size = *settings().stack_bytes;
  if (options.trace.empty()) options.trace = settings().trace;
  return options;
}

coll::Chooser Cluster::new_chooser(const AlgorithmOptions& options) const {
  const std::string selector = options.selector.empty() ? settings().selector : options.selector;
  std::vector<std::string> forced = settings().algorithms;
  forced.insert(forced.end(), options.forced.begin(), options.forced.end());
  return coll::Chooser(selector, forced, options.plugins);
}

std::vector<std::pair<std::string, std::string>> Cluster::parameters() const {
  auto all = settings().native_parameters;
  const bool is_native = !all.empty();
  if (!is_native) all = describe(settings().wires);
  for (auto& [name, value] : all) {
    if (name == "eager_limit") value = fmt::format("{}B", protocol().eager_limit);
  }
  for (auto& parameter : describe(protocol())) {
    if (!is_native || parameter.first.starts_with("storage_")) all.push_back(std::move(parameter));
  }
  return all;
}

}  // namespace tutti::runtime

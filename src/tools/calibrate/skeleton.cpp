#include "tools/calibrate/skeleton.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "frontends/loader/load.hpp"
#include "frontends/loader/native_settings.hpp"
#include "frontends/smpi/xml/as_toml.hpp"
#include "machine/binding.hpp"

namespace tutti::calibrate {
namespace {

machine::MachineFile open_skeleton(const std::string& name, const Changes& changes) {
  if (machine::is_machine_file(name)) return machine::MachineFile(name, changes);
  return machine::MachineFile("fitted", machine::toml::parse(machine::as_toml(name), name),
                              changes);
}

bool has_key(const Changes& changes, std::string_view key) {
  return std::ranges::count(changes, key, &machine::Setting::key) > 0;
}

int fullest_node(const Job& job) {
  std::map<std::string_view, int> ranks;
  int most = job.ranks_per_node;
  for (const std::string& host : job.hosts)
    most = std::max(most, ++ranks[host]);
  return most;
}

// A host keeps its name where the skeleton has it. The others take the free hosts in order.
std::vector<machine::HostId> place_by_name(const machine::Machine& platform,
                                           const std::vector<std::string>& names) {
  const std::set<std::string> distinct(names.begin(), names.end());
  std::vector<machine::HostId> free_hosts =
      platform.first_hosts(static_cast<machine::HostId>(distinct.size()));
  std::map<std::string, machine::HostId> places;
  for (const std::string& name : distinct) {
    if (const auto host = platform.find_host(name)) std::erase(free_hosts, places[name] = *host);
  }

  std::vector<machine::HostId> hosts;
  std::size_t taken = 0;
  for (const std::string& name : names) {
    if (!places.contains(name) && taken == free_hosts.size())
      throw InputError("the platform has no host left for {}", quote(name));
    if (!places.contains(name)) places[name] = free_hosts[taken++];
    hosts.push_back(places[name]);
  }
  return hosts;
}

}  // namespace

Skeleton::Skeleton(const std::string& name, Changes changes)
    : is_preset_(machine::is_preset(name)),
      users_(std::move(changes)),
      file_(open_skeleton(name, users_)) {
  model();
  file_.build();
}

bool Skeleton::is_set_by_user(std::string_view key) const {
  return has_key(users_, key);
}

bool Skeleton::is_measured(std::string_view key) const {
  return has_key(measured_, key);
}

bool Skeleton::states(std::string_view key) const {
  const std::vector<std::string_view> parts = split(key, '.');
  const machine::Value* const table = keys().find(parts.front());
  return is_set_by_user(key) || (!is_preset_ && table && table->find(parts.back()));
}

void Skeleton::take(const machine::Setting& setting) {
  if (is_set_by_user(setting.key)) return;
  file_ = file_.with({&setting, 1});
  measured_.push_back(setting);
}

void Skeleton::adopt(const Measurements& measurements) {
  for (const machine::Setting& hint : measurements.hints) {
    if (hint.key.starts_with("model.") && !states(hint.key)) take(hint);
  }
  for (const machine::Setting& figure : measurements.figures)
    take(figure);
  adopt_inside(measurements);
  model();
  file_.build();
}

// The number of cores decides where ranks go, so it changes only if it is a mere example's, or a
// default that the jobs show to be wrong. The rest of a node must go with that number.
void Skeleton::adopt_inside(const Measurements& measurements) {
  int fullest = 1;
  for (const Series& series : measurements.series)
    fullest = std::max(fullest, fullest_node(series.experiment.job));
  const Changes& hints = measurements.hints;
  const auto probed = std::ranges::find(hints, "nodes.cores", &machine::Setting::key);
  const bool is_too_small = std::cmp_less(inside().cores, fullest);
  if (!states("nodes.cores") && probed != hints.end() && (is_preset_ || is_too_small))
    take(*probed);
  else if (!states("nodes.cores") && is_too_small)
    take({"nodes.cores", std::to_string(fullest), "the measurements"});
  if (probed != hints.end() && probed->value != std::to_string(inside().cores)) return;

  const bool has_parts = states("nodes.sockets") || states("nodes.numa_domains");
  for (const machine::Setting& hint : hints) {
    const bool is_part = hint.key == "nodes.sockets" || hint.key == "nodes.numa_domains";
    const bool is_new = is_part ? !has_parts : !states(hint.key) && hint.key != "nodes.cores";
    if (hint.key.starts_with("nodes.") && is_new) take(hint);
  }
}

model::NativeModel Skeleton::model(const Changes& changes) const {
  const machine::MachineFile file = file_.with(changes);
  return loader::read_native_model(file.model(), &file);
}

machine::Inside Skeleton::inside() const {
  return file_.build()->inside(0);
}

scenario::Scenario Skeleton::scenario(const Job& job, const Changes& changes) const {
  const int nodes = job.nodes();
  const bool is_named = !job.hosts.empty();
  scenario::Options options;
  options.ranks = is_named ? nodes : nodes * job.ranks_per_node;
  options.ranks_per_host = is_named ? 1 : job.ranks_per_node;
  options.gpus = job.on_gpus;
  if (job.on_gpus && !keys().find("gpus"))
    throw InputError("the measurements are of GPUs, but the platform has no table [gpus]");
  if (job.on_gpus && std::cmp_greater(job.ranks_per_node, file_.build()->gpus().count)) {
    throw InputError("the measurements are of {} in a node, but the platform has gpus.count = {}",
                     counted(job.ranks_per_node, "GPU"), file_.build()->gpus().count);
  }
  scenario::Scenario scenario = loader::load(options, file_.with(changes));
  if (std::cmp_less(scenario.machine->host_count(), nodes)) {
    throw InputError("the measurements are of {}, but the platform has only {}",
                     counted(nodes, "node"), scenario.machine->host_count());
  }
  if (is_named) {
    scenario.hosts = place_by_name(*scenario.machine, job.hosts);
    scenario.cores = bind_ranks(*scenario.machine, scenario.hosts, machine::Binding::spread);
  }
  scenario.hosts.resize(job.ranks);
  scenario.cores.resize(job.ranks);
  if (job.second_core > 0) scenario.cores = {0, job.second_core};
  return scenario;
}

std::string Skeleton::text(const Changes& changes) const {
  return machine::toml::to_text(file_.with(changes).keys());
}

}  // namespace tutti::calibrate

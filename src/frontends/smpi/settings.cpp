#include "frontends/smpi/settings.hpp"

#include <algorithm>
#include <map>

#include "base/units.hpp"
#include "frontends/smpi/given.hpp"
#include "frontends/smpi/model.hpp"
#include "frontends/smpi/values.hpp"
#include "frontends/smpi/wires.hpp"

namespace tutti::smpi {
namespace {

using scenario::Scenario;
using scenario::SharedMalloc;

// They steer SimGrid's own workings and output. A final slash stands for a whole family.
constexpr std::string_view keys_without_effect[] = {
    "bmf/",
    "contexts/",
    "cpu/maxmin-selective-update",
    "cpu/optim",
    "debug/",
    "disk/",
    "exception/",
    "help-nostop",
    "maxmin/precision",
    "model-check/",
    "network/maxmin-selective-update",
    "network/optim",
    "ns3/",
    "plugin/",
    "precision/bmf",
    "smpi/IB-penalty-factors",
    "smpi/buffering",
    "smpi/display-allocs",
    "smpi/hostfile",
    "smpi/keep-temps",
    "smpi/list-leaks",
    "smpi/np",
    "smpi/papi-events",
    "smpi/pedantic",
    "smpi/privatize-libs",
    "smpi/replay",
    "smpi/shared-malloc-blocksize",
    "smpi/shared-malloc-hugepage",
    "smpi/tmpdir",
    "smpi/trace-call-location",
    "smpi/trace-call-use-absolute-path",
    "storage/",
    "surf/precision",
    "tracing/",
};

constexpr std::pair<std::string_view, kernel::CallCost kernel::CallCosts::*> call_cost_keys[] = {
    {"smpi/os", &kernel::CallCosts::send},
    {"smpi/ois", &kernel::CallCosts::start_send},
    {"smpi/or", &kernel::CallCosts::receive},
};

sim::Time parse_duration(std::string_view text) {
  return sim::from_seconds(parse_latency(text));
}

double parse_some_bandwidth(std::string_view text) {
  const double bandwidth = parse_bandwidth(text);
  if (bandwidth == 0) throw InputError("the bandwidth must be above zero");
  return bandwidth;
}

void read_thresholds(GivenSettings& given, kernel::Protocol& protocol) {
  given.take("smpi/send-is-detached-thresh", protocol.eager_limit, parse_count);
  given.take("smpi/async-small-thresh", protocol.early_limit, [&](std::string_view text) {
    const std::uint64_t bytes = parse_count(text);
    if (bytes > protocol.eager_limit)
      throw InputError("it may not exceed smpi/send-is-detached-thresh, {}", protocol.eager_limit);
    return bytes;
  });
}

void read_call_costs(GivenSettings& given, kernel::Protocol& protocol) {
  kernel::CallCosts costs;
  for (const auto& [key, call] : call_cost_keys)
    given.take(key, costs.*call, parse_call_cost);
  if (!costs.send.empty() || !costs.start_send.empty() || !costs.receive.empty())
    protocol.call_costs = {costs};

  given.take("smpi/init", protocol.start_cost, parse_duration);
  given.take("smpi/wtime", protocol.clock_cost, parse_duration);
  given.take("smpi/test", protocol.poll_cost, parse_duration);
  given.take("smpi/iprobe", protocol.probe_cost, parse_duration);
  given.take("smpi/iprobe-cpu-usage", protocol.probe_cost, [&](std::string_view text) {
    return sim::from_seconds(sim::to_seconds(protocol.probe_cost) * parse_between(text, 0, 1));
  });
  given.take("smpi/grow-injected-times", protocol.polls_grow, parse_switch);
  // Time must pass in a loop of polls, or what it waits for never comes.
  protocol.poll_cost = std::max(protocol.poll_cost, sim::nanosecond);
  protocol.probe_cost = std::max(protocol.probe_cost, sim::nanosecond);
}

model::Model read_model(GivenSettings& given, machine::Remarks& remarks) {
  model::Model model{"smpi", read_wires(given, remarks), smpi_protocol(), "smpi"};
  read_thresholds(given, model.protocol);
  read_call_costs(given, model.protocol);
  return model;
}

// These keys are Tutti's own.
void read_storage(GivenSettings& given, kernel::Protocol& protocol) {
  given.take("io/bandwidth", protocol.storage_bandwidth, parse_some_bandwidth);
  given.take("io/host-bandwidth", protocol.storage_host_bandwidth, parse_some_bandwidth);
  given.take("io/latency", protocol.storage_latency, parse_duration);
  // A program may poll a file, too.
  protocol.storage_latency = std::max(protocol.storage_latency, sim::nanosecond);
}

void read_algorithms(GivenSettings& given, Scenario& scenario) {
  std::string& selector = scenario.model.selector;
  given.take("smpi/coll-selector", selector, [&](const std::string& name) {
    const std::vector<std::string> names = {"default", "ompi", "mpich", "mvapich2", "impi"};
    if (std::ranges::find(names, name) == names.end())
      throw InputError("{}", offer_choices(name, names));
    return name == "default" ? selector : name;
  });
  scenario::Texts chosen;
  for (const std::string collective :
       {"allgather", "allgatherv", "allreduce", "alltoall", "alltoallv", "barrier", "bcast",
        "gather", "reduce", "reduce_scatter", "scatter"}) {
    const std::optional<machine::Setting> setting = given.take("smpi/" + collective);
    if (setting && !setting->value.empty())
      chosen.push_back(fmt::format("{}=smpi:{}", collective, setting->value));
  }
  scenario.algorithms.insert(scenario.algorithms.begin(), chosen.begin(), chosen.end());
}

void read_computation(GivenSettings& given, Scenario& scenario) {
  given.take("smpi/simulate-computation", scenario.measures_computation,
             [&](std::string_view text) {
               const bool measures = parse_switch(text);
               return scenario.options.compute.empty() ? measures : scenario.measures_computation;
             });

  kernel::Protocol& protocol = scenario.model.protocol;
  if (scenario.options.as_smpirun) {
    protocol.real_speed = 20000;
    scenario.ignored_below = 1e-6;
  }
  given.take("smpi/host-speed", protocol.real_speed, [](std::string_view text) {
    const double speed = parse_speed(text);
    if (speed == 0) throw InputError("the speed must be above zero");
    return speed;
  });
  given.take("smpi/cpu-threshold", scenario.ignored_below,
             [](std::string_view text) { return parse_between(text, -1e30, 1e30); });
  if (const std::optional<double> seconds = scenario.ignored_below)
    protocol.shortest_burst = *seconds < 0 ? sim::never : sim::from_seconds(*seconds);
}

void read_memory(GivenSettings& given, Scenario& scenario, machine::Remarks& remarks) {
  given.take("smpi/shared-malloc", scenario.shared_malloc, [](std::string_view text) {
    if (text == "local") return SharedMalloc::local;
    return text == "global" || parse_switch(text) ? SharedMalloc::global : SharedMalloc::none;
  });
  std::uint64_t fold_from = 0;
  given.take("smpi/auto-shared-malloc-thresh", fold_from, parse_count);
  if (scenario.fold_from == 0) scenario.fold_from = fold_from;
  if (scenario.shared_malloc == SharedMalloc::none) scenario.fold_from = 0;

  const std::optional<machine::Setting> privatization = given.take("smpi/privatization");
  if (privatization && privatization->value != "dlopen" && privatization->value != "mmap" &&
      !parse_setting(*privatization, parse_switch))
    remarks.warnings.emplace_back("each rank has global variables of its own all the same");
  given.take("contexts/stack-size", scenario.stack_size, [&](std::string_view kibibytes) {
    const auto bytes = static_cast<std::uint64_t>(parse_between(kibibytes, 1, 16 << 20)) << 10;
    // SMPI's users lower it to save memory, which an unused stack does not take here.
    return bytes > scenario::Options().stack_size ? bytes : scenario.stack_size;
  });
}

void read_log(GivenSettings& given, Scenario& scenario) {
  if (scenario.options.as_smpirun) {
    scenario.log.at_deadlock = "[{0:f}] [ker_engine/CRITICAL] Deadlock detected\n";
    scenario.log.after_replay = "[{0:f}] [smpi_replay/INFO] Simulation time {0:f}\n";
  }
  given.take("smpi/display-timing", scenario.log.at_end, [](std::string_view text) {
    return parse_switch(text) ? "[{0:f}] [smpi_utils/INFO] Simulated time: {0:g} seconds. \n" : "";
  });
}

void read_tracing(GivenSettings& given, Scenario& scenario) {
  using scenario::TraceFormat;
  const std::optional<machine::Setting> tracing = given.take("tracing");
  if (!tracing || !parse_setting(*tracing, parse_switch)) return;
  const std::optional<machine::Setting> format = given.take("tracing/smpi/format");
  if (format && format->value != "TI" && format->value != "Paje")
    refuse_setting(*format, "the formats are Paje and TI");
  const bool is_paje = !format || format->value == "Paje";
  const std::optional<machine::Setting> file = given.take("tracing/filename");
  const std::string path = file ? file->value : "simgrid.trace";

  if (scenario.trace.empty()) scenario.trace = path;
  if (!path.empty() && (scenario.options.as_smpirun || scenario.trace == path))
    scenario.trace_format = is_paje ? TraceFormat::paje : TraceFormat::replayable;
  // SMPI's users look for the names that its traces have.
  if (is_paje && scenario.trace_format == TraceFormat::paje) scenario.traced_call_prefix = "P";
}

void read_building(GivenSettings& given, machine::BuildOptions& building) {
  given.take("network/loopback-bw", building.loopback_bandwidth, parse_some_bandwidth);
  given.take("network/loopback-lat", building.loopback_latency, parse_latency);
  for (const machine::Setting& folder : given.take_all("path"))
    building.profile_folders.push_back(folder.value);
}

void refuse_unsupported(GivenSettings& given, machine::Remarks& remarks) {
  given.allow_only("host/model", {"default", "compound"});
  given.allow_only("cpu/model", {"Cas01"});
  given.allow_only("network/solver", {"maxmin"});
  given.allow_only("cpu/solver", {"maxmin"});
  given.allow_only("host/solver", {"fairbottleneck", "maxmin"});
  given.allow_only("maxmin/concurrency-limit", {"-1"});
  given.allow_only("network/sender-gap", {"0", "0.0"});
  given.allow_only("smpi/comp-adjustment-file", {""});
  for (const char* key : {"smpi/barrier-collectives", "smpi/finalization-barrier"})
    given.allow_only(key, {"no", "off", "false", "0"});
  if (const auto setting = given.take("smpi/errors-are-fatal");
      setting && !parse_setting(*setting, parse_switch))
    remarks.warnings.emplace_back("errors stay fatal unless the program sets an error handler");

  for (const machine::Setting& plugin : given.take_all("plugin")) {
    std::string name = plugin.value;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    if (name.find("energy") == std::string::npos && !name.ends_with("_load"))
      refuse_setting(plugin, "only the plugins that measure energy or load are accepted");
    remarks.without_effect.insert("the plugin " + plugin.value);
  }
}

}  // namespace

Remainder apply_settings(std::span<const machine::Setting> config, bool sets_model,
                         Scenario& scenario, machine::Remarks& remarks) {
  GivenSettings given(scenario.options.cfg, config, remarks);
  const std::size_t all = given.left();
  model::Model model = read_model(given, remarks);
  if (scenario.options.strict) model.protocol.eager_limit = model.protocol.early_limit = 0;
  if (sets_model)
    scenario.model = std::move(model);
  else if (given.left() < all)
    remarks.without_effect.emplace("SMPI's options on messages, in the native model");

  Remainder remainder;
  read_storage(given, scenario.model.protocol);
  read_algorithms(given, scenario);
  read_computation(given, scenario);
  read_memory(given, scenario, remarks);
  read_building(given, remainder.building);
  read_log(given, scenario);
  given.take("smpi/map", remainder.displays_map, parse_switch);
  read_tracing(given, scenario);
  refuse_unsupported(given, remarks);
  for (const std::string_view key : keys_without_effect)
    given.pass_over(key);
  given.finish();
  return remainder;
}

void apply_to_ranks(const Remainder& remainder, Scenario& scenario) {
  if (scenario.model.name == "smpi")
    apply_host_settings(*scenario.machine, scenario.hosts, scenario.model.protocol);
  for (int rank = 0; remainder.displays_map && rank < scenario.first_ranks(); ++rank) {
    scenario.log.at_start +=
        fmt::format("[0.000000] [smpi/INFO] [rank {}] -> {}\n", rank, scenario.host_name(rank));
  }
}

void apply_host_settings(const machine::Machine& platform,
                         std::span<const machine::HostId> host_of_rank,
                         kernel::Protocol& protocol) {
  std::map<const machine::Setting*, std::uint32_t> parsed;
  for (std::size_t rank = 0; rank < host_of_rank.size(); ++rank) {
    const std::span<const machine::Setting> own = platform.host_settings(host_of_rank[rank]);
    if (own.empty()) continue;
    if (protocol.call_costs.empty()) protocol.call_costs.emplace_back();
    protocol.costs_by_rank.resize(host_of_rank.size());

    const auto [entry, is_new] = parsed.emplace(own.data(), protocol.call_costs.size());
    protocol.costs_by_rank[rank] = entry->second;
    if (!is_new) continue;
    kernel::CallCosts costs = protocol.call_costs.front();
    for (const machine::Setting& setting : own) {
      for (const auto& [key, call] : call_cost_keys)
        if (setting.key == key) costs.*call = parse_setting(setting, parse_call_cost);
    }
    protocol.call_costs.push_back(std::move(costs));
  }
}

}  // namespace tutti::smpi

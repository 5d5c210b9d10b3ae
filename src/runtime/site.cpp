#include "runtime/site.hpp"

#include <fmt/core.h>

#include "platform/toml/machine_file.hpp"
#include "runtime/settings/native.hpp"
#include "support/input_error.hpp"
#include "support/text.hpp"

namespace tutti::runtime {
namespace {

Settings smpi_settings(const ClusterOptions& options, std::span<const platform::Setting> config,
                       platform::Remarks& remarks) {
  Settings settings = read_settings(options.cfg, config, remarks);
  if (options.as_smpirun) {
    constexpr double smpis_host_speed = 20000;
    settings.protocol.real_speed = settings.host_speed.value_or(smpis_host_speed);
    settings.drops_short_bursts = true;
  }
  return settings;
}

// What SMPI's options say of computation and files holds in any model.
kernel::Protocol with_host_figures(kernel::Protocol protocol, const kernel::Protocol& source) {
  protocol.shortest_burst = source.shortest_burst;
  protocol.real_speed = source.real_speed;
  protocol.storage_latency = source.storage_latency;
  protocol.storage_bandwidth = source.storage_bandwidth;
  protocol.storage_host_bandwidth = source.storage_host_bandwidth;
  return protocol;
}

Settings with_native_model(Settings settings, std::span<const platform::Setting> keys,
                           platform::Remarks& remarks) {
  const Settings untouched;
  if (describe(settings.wires) != describe(untouched.wires) ||
      describe(with_host_figures(settings.protocol, untouched.protocol)) !=
          describe(untouched.protocol))
    remarks.without_effect.emplace("SMPI's options on messages, in the native model");

  Settings native = read_native_settings(keys);
  settings.wires = std::move(native.wires);
  settings.protocol = with_host_figures(std::move(native.protocol), settings.protocol);
  settings.native_parameters = std::move(native.native_parameters);
  if (settings.selector == untouched.selector) settings.selector = native.selector;
  return settings;
}

constexpr std::string_view model_prefix = "model.";

// All that --set can change where there is no TOML.
std::vector<platform::Setting> model_changes(const ClusterOptions& options) {
  std::vector<platform::Setting> changes = platform::parse_changes(options.set);
  for (platform::Setting& change : changes) {
    if (!change.key.starts_with(model_prefix)) {
      throw InputError(
          "--set: {} needs a preset or a TOML platform; 'tutti platform FILE.xml --toml' writes "
          "one",
          quote(change.key));
    }
    change.key.erase(0, model_prefix.size());
  }
  return changes;
}

// Listed hosts may have one rank each.
platform::Demand demand_of(const ClusterOptions& options) {
  const bool listed = !options.hostfile.empty() || !options.hosts.empty();
  return {static_cast<std::uint32_t>(options.ranks),
          static_cast<std::uint32_t>(listed ? 1 : options.ranks_per_host)};
}

}  // namespace

Site::Site(const ClusterOptions& options) : model(options.model.empty() ? "smpi" : options.model) {
  if (options.platform.empty()) {
    if (options.ranks == 0)
      throw InputError("without a platform, the number of ranks must be given");
    if (options.model.empty() && !options.as_smpirun) model = "native";
    choose_settings(options, {}, model_changes(options));
    platform = platform::default_cluster(options.ranks);
  } else if (platform::is_machine_file(options.platform)) {
    read_machine(options);
  } else {
    const platform::PlatformFile file(options.platform);
    choose_settings(options, file.config(), model_changes(options));
    platform = file.build(settings.building, remarks);
  }
}

void Site::read_machine(const ClusterOptions& options) {
  if (options.model.empty() && !options.as_smpirun) model = "native";
  fills_cores = true;
  const platform::MachineFile file(options.platform, platform::parse_changes(options.set));
  choose_settings(options, {}, file.model());
  platform = file.build(demand_of(options), settings.building);
}

void Site::choose_settings(const ClusterOptions& options, std::span<const platform::Setting> config,
                           std::span<const platform::Setting> model_keys) {
  settings = smpi_settings(options, config, remarks);
  if (model == "native") {
    settings = with_native_model(std::move(settings), model_keys, remarks);
    return;
  }
  for (const platform::Setting& key : model_keys) {
    if (key.place == "--set")
      throw InputError("--set: model.{} needs '--model native'; SMPI's model takes --cfg", key.key);
    remarks.without_effect.emplace("[model], in SMPI's model");
  }
}

std::string Site::notes() const {
  std::string names;
  for (const std::string& name : remarks.without_effect)
    names += (names.empty() ? "" : ", ") + name;
  std::string lines;
  if (!names.empty()) lines = fmt::format("tutti: note: no effect on the prediction: {}\n", names);
  for (const std::string& warning : remarks.warnings)
    lines += fmt::format("tutti: note: {}\n", warning);
  return lines;
}

}  // namespace tutti::runtime

#include "cli/shared_options.hpp"

#include <fmt/core.h>

#include "kernel/kernel.hpp"
#include "platform/toml/machine_file.hpp"

namespace tutti::cli {

std::vector<coll::Collective> collectives_named(const std::string& name) {
  if (!name.empty()) return {coll::parse_collective(name)};
  return {coll::all_collectives().begin(), coll::all_collectives().end()};
}

CLI::Validator number_between(double least, double most) {
  const auto check = [least, most](const std::string& text) -> std::string {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= least && value <= most) return "";
    return fmt::format("'{}' is not a number from {} to {}", text, least, most);
  };
  return {check, ""};
}

std::string without_leading_zeros(const std::string& text) {
  return text.substr(std::min(text.find_first_not_of('0'), text.empty() ? 0 : text.size() - 1));
}

void add_cluster_options(CLI::App& command, runtime::ClusterOptions& options) {
  command.add_option("-n", options.ranks, "The number of ranks")
      ->type_name("N")
      ->required()
      ->transform(without_leading_zeros)
      ->check(number_between(1, kernel::max_ranks));
  command
      .add_option("--platform", options.platform,
                  "TOML or XML, or " + platform::preset_list() + " [a built-in cluster]")
      ->type_name("FILE|PRESET");
  command.add_option("--hostfile", options.hostfile, "The hosts that ranks take in turn")
      ->type_name("FILE");
  command
      .add_option("--placement", options.placement,
                  "Of ranks on hosts [block; on XML, round-robin]")
      ->type_name("block|round-robin|random[:SEED]");
  command.add_option("--model", options.model, "What messages cost [native; smpi on XML]")
      ->type_name("")
      ->check(CLI::IsMember({"native", "smpi"}));
  command
      .add_option("--tolerance", options.tolerance,
                  fmt::format("The error allowed for speed; 0 is exact [{}]", options.tolerance))
      ->type_name("FRACTION")
      ->check(number_between(0, 0.5));
  add_cfg_option(command, options);
  command.add_option("--hosts", options.hosts, "In place of a hostfile")
      ->type_name("NAME[:SLOTS],...")
      ->excludes("--hostfile");
  command
      .add_option("--ranks-per-host", options.ranks_per_host,
                  "So many ranks in a row on each host, whatever its slots")
      ->type_name("N")
      ->check(number_between(1, kernel::max_ranks));
}

void add_cfg_option(CLI::App& command, runtime::ClusterOptions& options) {
  command
      .add_option("--set", options.set, "Changes the platform or model, as in scale.bandwidth=2")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--cfg", options.cfg, "One of SMPI's options, such as smpi/os:0:1e-6:0")
      ->type_name("KEY:VALUE")
      ->allow_extra_args(false);
}

void add_plugin_option(CLI::App& command, std::vector<std::string>& plugins) {
  command.add_option("--plugin", plugins, "Your own algorithms, built with tutti-plugin")
      ->type_name("FILE.so")
      ->allow_extra_args(false);
}

}  // namespace tutti::cli

#include "runtime/page/bench_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/shell.hpp"

namespace tutti::runtime {
namespace {

using CommandWords = std::vector<std::string>;

void add_option(CommandWords& words, const char* option, const std::vector<std::string>& values) {
  for (const std::string& value : values)
    if (!value.empty()) words.insert(words.end(), {option, value});
}

// As --hosts takes them.
std::optional<std::string> hosts_of_members(std::span<const int> members, const Cluster& cluster) {
  constexpr std::size_t longest = 100'000;  // Linux takes no word of 128 KiB
  std::string list;
  for (auto first = members.begin(); first != members.end();) {
    const platform::HostId host = cluster.hosts()[*first];
    const auto end =
        std::find_if(first, members.end(), [&](int rank) { return cluster.hosts()[rank] != host; });
    const std::string name = cluster.platform().host_name(host);
    if (name.find_first_of(",:") != std::string::npos || list.size() > longest) return std::nullopt;
    list.append(list.empty() ? "" : ",").append(name);
    if (end - first > 1) list += fmt::format(":{}", end - first);
    first = end;
  }
  return list;
}

void add_placement(CommandWords& words, const ClusterOptions& options) {
  add_option(words, "--hostfile", {options.hostfile});
  add_option(words, "--hosts", {options.hosts});
  add_option(words, "--placement", {options.placement});
  if (options.ranks_per_host > 0)
    add_option(words, "--ranks-per-host", {std::to_string(options.ranks_per_host)});
}

void add_model(CommandWords& words, const ClusterOptions& options) {
  add_option(words, "--platform", {options.platform});
  // A stand-in for smpirun has another default.
  add_option(words, "--model",
             {options.as_smpirun && options.model.empty() ? "smpi" : options.model});
  if (options.tolerance != network::default_tolerance)
    add_option(words, "--tolerance", {fmt::format("{}", options.tolerance)});
  add_option(words, "--set", options.set);
  // That one stands for --compute, which a bench has no use for.
  for (const std::string& setting : options.cfg)
    if (!setting.starts_with("smpi/simulate-computation:")) add_option(words, "--cfg", {setting});
}

}  // namespace

std::string bench_command(const observe::CollectiveProfile& calls, std::span<const int> members,
                          const Cluster& cluster, const RunOptions& options,
                          const coll::Library& library) {
  CommandWords words{"tutti", "bench", calls.collective};
  add_option(words, "-n", {std::to_string(calls.ranks)});
  add_option(words, "--sizes", {std::to_string(calls.bytes)});
  add_model(words, options.cluster);
  if (calls.ranks == cluster.ranks() && std::ranges::is_sorted(members))
    add_placement(words, options.cluster);
  else if (const std::optional<std::string> hosts = hosts_of_members(members, cluster))
    add_option(words, "--hosts", {*hosts});
  else
    return "";
  add_option(words, "--selector", {options.algorithms.selector});
  add_option(words, "--plugin", options.algorithms.plugins);

  // Without a list, a bench times each algorithm with its default parameters.
  if (calls.algorithm.find(',') != std::string::npos) {
    add_option(words, "--algorithm", {calls.algorithm});
    for (const coll::Algorithm* algorithm : library.of(coll::parse_collective(calls.collective)))
      add_option(words, "--algorithm", {std::string(algorithm->name)});
  }
  return shell_command(words);
}

}  // namespace tutti::runtime

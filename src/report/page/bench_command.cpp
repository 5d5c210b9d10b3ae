#include "report/page/bench_command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/shell.hpp"
#include "scenario/option_table.hpp"

namespace tutti::report {
namespace {

// As --hosts takes them.
std::optional<std::string> hosts_of_members(std::span<const int> members,
                                            const scenario::Scenario& scenario) {
  constexpr std::size_t longest = 100'000;  // Linux takes no word of 128 KiB
  std::string list;
  for (auto first = members.begin(); first != members.end();) {
    const machine::HostId host = scenario.hosts[*first];
    const auto end =
        std::find_if(first, members.end(), [&](int rank) { return scenario.hosts[rank] != host; });
    const std::string name = scenario.machine->host_name(host);
    if (name.find_first_of(",:") != std::string::npos || list.size() > longest) return std::nullopt;
    list.append(list.empty() ? "" : ",").append(name);
    if (end - first > 1) list += fmt::format(":{}", end - first);
    first = end;
  }
  return list;
}

// As --bind takes them. Empty where the members cannot each have a core of their own.
std::string cores_of_members(std::span<const int> members, const scenario::Scenario& scenario) {
  constexpr std::size_t most_members = 20'000;  // for the length of the word
  if (members.size() > most_members) return "";
  std::string list;
  bool has_choice = false;
  for (const int rank : members) {
    const std::uint32_t cores = scenario.machine->host_cores(scenario.hosts[rank]);
    if (scenario.cores[rank] >= cores) return "";
    has_choice = has_choice || cores > 1;
    list += fmt::format("{}{}", list.empty() ? "by-rank:" : ",", scenario.cores[rank]);
  }
  return has_choice ? list : "";
}

}  // namespace

std::string bench_command(const observe::CollectiveProfile& calls, std::span<const int> members,
                          const scenario::Scenario& scenario, const coll::Library& library) {
  scenario::Options options = scenario.options;
  options.ranks = calls.ranks;
  // A stand-in for smpirun has another default.
  if (options.as_smpirun) options.model = scenario.model.name;
  if (calls.ranks != scenario.ranks() || !std::ranges::is_sorted(members)) {
    const std::optional<std::string> hosts = hosts_of_members(members, scenario);
    if (!hosts) return "";
    options.hosts = *hosts;
    options.bind = cores_of_members(members, scenario);
    options.hostfile = options.placement = "";
    options.ranks_per_host = 0;
  }
  scenario::Texts words = to_words(options, {scenario::Group::cluster, scenario::Group::library});
  words.insert(words.begin(), {"tutti", "bench", calls.collective});
  words.insert(words.end(), {"--sizes", std::to_string(calls.bytes)});

  // Without a list, a bench times each algorithm with its default parameters.
  if (calls.algorithm.find(',') != std::string::npos) {
    words.insert(words.end(), {"--algorithm", calls.algorithm});
    for (const coll::Algorithm* algorithm :
         library.usable(coll::parse_collective(calls.collective)))
      words.insert(words.end(), {"--algorithm", std::string(algorithm->name)});
  }
  return shell_command(words);
}

}  // namespace tutti::report

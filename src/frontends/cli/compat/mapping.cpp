#include "frontends/cli/compat/mapping.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "frontends/loader/load.hpp"
#include "machine/binding.hpp"

namespace tutti::cli {
namespace {

using Pieces = std::vector<std::string_view>;

bool is_one_of(std::string_view word, std::string_view choices) {
  return std::ranges::any_of(words(choices),
                             [&](std::string_view one) { return same_but_for_case(word, one); });
}

// The rule of --bind that deals ranks to such objects in turn, if there is one.
std::string_view rule_for(std::string_view object) {
  if (is_one_of(object, "core slot hwthread l1cache l2cache")) return "compact";
  if (is_one_of(object, "socket package")) return "cyclic:socket";
  if (is_one_of(object, "numa")) return "cyclic:numa";
  return is_one_of(object, "l3cache") ? "cyclic:cache" : "";
}

// Hydra's "core:2" and Open MPI's "PE=2" give each rank several objects.
bool takes_several(const Pieces& pieces) {
  return std::any_of(pieces.begin() + 1, pieces.end(), [](std::string_view piece) {
    return same_but_for_case(piece.substr(0, 3), "pe=") || parse_whole_number(piece) > 1;
  });
}

// ppr:N:OBJECT
int ranks_in_a_node(const std::string& policy, scenario::Options options) {
  const Pieces pieces = split(policy, ':');
  const std::uint64_t each = pieces.size() >= 3 ? parse_whole_number(pieces[1]).value_or(0) : 0;
  if (each == 0 || each > scenario::most_ranks || !is_one_of(pieces[2], "node socket package numa"))
    throw InputError("--map-by {}: write ppr:N:node, ppr:N:socket or ppr:N:numa", quote(policy));
  if (is_one_of(pieces[2], "node")) return static_cast<int>(each);

  options.ranks = std::max(options.ranks, 1);
  const scenario::Scenario site = loader::load_without_ranks(options);
  const machine::Inside& inside = site.machine->inside(site.machine->first_hosts(1).front());
  const std::uint64_t parts = is_one_of(pieces[2], "numa") ? inside.numa_domains : inside.sockets;
  return static_cast<int>(std::min<std::uint64_t>(each * parts, scenario::most_ranks));
}

// A script's list may be for larger nodes than the platform has.
std::string objection_to(std::string_view rule, const scenario::Options& options) {
  const scenario::Scenario site = loader::load(options);
  try {
    machine::bind_ranks(*site.machine, site.hosts, rule);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

std::vector<std::string> Mapping::apply(scenario::Options& options) const {
  std::vector<std::string> notes;
  const Pieces map = split(map_by, ':');
  const Pieces bind = split(bind_to, ':');
  std::string_view rule;
  if (is_one_of(map[0], "ppr")) {
    if (options.ranks_per_host == 0) options.ranks_per_host = ranks_in_a_node(map_by, options);
  } else if (is_one_of(map[0], "seq rankfile") || takes_several(map) || takes_several(bind)) {
    notes.push_back(fmt::format("{} is not followed in full; give the ranks on each host with -ppn",
                                map_by.empty() ? quote(bind_to) : quote(map_by)));
  } else {
    // Without a mapping, ranks are dealt to the objects that they are bound to.
    rule = rule_for(map_by.empty() ? bind[0] : map[0]);
  }
  if (is_one_of(map[0], "node") && options.ranks_per_host == 0) options.ranks_per_host = 1;
  if (options.ranks == 0 && options.hostfile.empty() && options.hosts.empty())
    options.ranks = std::max(1, options.ranks_per_host);
  if (!options.bind.empty()) return notes;

  const std::string_view list = bind[0] == "user" ? bind.back() : std::string_view(cpu_list);
  if (!list.empty()) {
    const std::string objection = objection_to(list, options);
    if (objection.empty()) rule = list;
    if (!objection.empty()) notes.push_back("the list of cores has no effect here: " + objection);
  }
  options.bind = rule;
  return notes;
}

}  // namespace tutti::cli

#include "observe/traces/replayable/write/announcer.hpp"

#include <algorithm>

#include "coll/registry/collectives.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/lists.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::trace {
namespace {

void add_sizes(std::string& line, std::string_view key, const coll::Blocks& blocks) {
  if (blocks.count() == 0) return;
  std::vector<std::int64_t> sizes(blocks.listed() ? blocks.size() : 1);
  for (int block = 0; block < std::ssize(sizes); ++block)
    sizes[block] = blocks[block].count;
  line += fmt::format(" {}={}", key, write_list(sizes));
}

std::string list_of(const std::vector<int>& ranks) {
  return write_list(std::vector<std::int64_t>(ranks.begin(), ranks.end()));
}

}  // namespace

void Announcer::announce(const coll::Call& call, const Setting& setting) {
  const coll::Traits& traits = traits_of(call.collective);
  if (traits.output == coll::Extent::each_neighbor) define_neighbors(call, setting.context);

  std::string line(traits.name);
  add_sizes(line, "in", call.input);
  add_sizes(line, "out", call.output);
  add_field(line, "unit", call.unit_bytes, 1);
  add_field(line, "root", call.root, 0);
  add_field(line, "comm", setting.context, kernel::world_context);
  line += group_field(setting, call.peers.size());
  add_field(line, "as", call.peers.me(), setting.member(call.peers.me()));
  add_field(line, "boundary", setting.boundary, 0);
  add_field(line, "sequence", setting.sequence, -1);
  for (const CallFlag& flag : call_flags)
    add_flag(line, flag.word, call.*flag.property == flag.value);
  add_flag(line, "control", setting.control);
  if (!setting.algorithm.empty()) line.append(" algorithm=").append(setting.algorithm);
  port_.annotate(line);
}

void Announcer::announce(kernel::Packing packing) {
  port_.annotate(fmt::format("pack bytes={} runs={}", packing.bytes, packing.runs));
}

// A long list gets a name that depends on it alone, so that processes agree on it.
const std::string& Announcer::group_field(const Setting& setting, int size) {
  constexpr std::size_t longest_in_line = 32;
  const auto [entry, is_new] = group_fields_.try_emplace(setting.group);
  if (!is_new) return entry->second;

  std::vector<std::int64_t> members(size);
  for (int rank = 0; rank < size; ++rank)
    members[rank] = setting.member(rank);
  if (size == ranks_ && std::ranges::is_sorted(members)) return entry->second;
  std::string list = write_list(members);
  if (list.size() > longest_in_line) {
    const std::string name = fmt::format("g{:x}", std::hash<std::string>()(list));
    port_.annotate(fmt::format("group {} {}", name, list));
    list = name;
  }
  return entry->second = " group=" + list;
}

void Announcer::define_neighbors(const coll::Call& call, kernel::ContextId context) {
  const int me = call.peers.me();
  if (!with_neighbors_.emplace(context, me).second) return;
  const coll::Surroundings& around = *call.surroundings;
  std::string line = fmt::format("neighbors comm={} as={} from={} to={}", context, me,
                                 list_of(around.sources(me)), list_of(around.destinations(me)));
  add_flag(line, "cartesian", around.is_cartesian());
  add_flag(line, "distributed", !around.knows_whole_graph());
  port_.annotate(line);
}

}  // namespace tutti::trace

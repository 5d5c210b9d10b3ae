#include "observe/traces/replayable/write/announcer.hpp"

#include <algorithm>
#include <numeric>

#include "coll/registry/collectives.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/lists.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::trace {
namespace {

// Only whether blocks adjoin counts, so each gap is shrunk to one unit.
std::vector<std::int64_t> offsets_of(const coll::Blocks& blocks) {
  std::vector<int> order(blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int block) { return blocks[block].empty(); });
  std::ranges::stable_sort(order, {}, [&](int block) { return blocks[block].offset; });

  std::vector<std::int64_t> offsets(blocks.size());
  coll::Count shift = blocks[order.front()].offset;
  coll::Count end = shift;
  for (const int block : order) {
    const coll::Buffer buffer = blocks[block];
    shift += std::max<coll::Count>(buffer.offset - end - 1, 0);
    offsets[block] = buffer.offset - shift;
    end = std::max(end, buffer.offset + buffer.count);
  }
  return offsets;
}

void add_sizes(std::string& line, std::string_view key, const coll::Blocks& blocks) {
  if (blocks.count() == 0) return;
  std::vector<std::int64_t> sizes(blocks.listed() ? blocks.size() : 1);
  for (int block = 0; block < std::ssize(sizes); ++block)
    sizes[block] = blocks[block].count;
  line += fmt::format(" {}={}", key, write_list(sizes));
  if (blocks.listed() && blocks.range(0, blocks.size()).buffers().size() > 1)
    line += fmt::format(" {}_at={}", key, write_list(offsets_of(blocks)));
}

std::string list_of(const std::vector<int>& ranks) {
  return write_list(std::vector<std::int64_t>(ranks.begin(), ranks.end()));
}

}  // namespace

void Announcer::note(std::string_view line, std::optional<RequestId> request) {
  port_.annotate(line, request ? std::span(&*request, 1) : std::span<RequestId>());
}

void Announcer::collective(const coll::Call& call, const Membership& membership,
                           const Setting& setting) {
  const coll::Traits& traits = traits_of(call.collective);
  if (traits.output == coll::Extent::each_neighbor) define_neighbors(call, membership.context);

  std::string line = fmt::format("next {}", traits.name);
  add_sizes(line, "in", call.input);
  add_sizes(line, "out", call.output);
  add_field(line, "unit", call.unit_bytes, 1);
  add_field(line, "root", call.root, 0);
  add_membership(line, membership);
  add_field(line, "boundary", setting.boundary, 0);
  std::int64_t& next =
      sequences_[{membership.members.world_rank(membership.me), membership.context}];
  add_field(line, "sequence", setting.sequence, std::exchange(next, setting.sequence + 1));
  for (const CallFlag& flag : call_flags)
    add_flag(line, flag.word, call.*flag.property == flag.value);
  add_flag(line, "control", setting.control);
  if (!setting.algorithm.empty()) line.append(" algorithm=").append(setting.algorithm);
  note(line);
}

void Announcer::pack(kernel::Packing packing) {
  note(fmt::format("pack bytes={} runs={}", packing.bytes, packing.runs));
}

void Announcer::influence(Influence influence) {
  if (told_.has(influence)) return;
  told_.add(influence);
  note(fmt::format("influence {}", static_cast<int>(influence)));
}

void Announcer::free(RequestId request, bool sending, std::int64_t buffer) {
  std::string line = "free";
  add_flag(line, "sending", sending);
  add_field(line, "buffer", buffer, 0);
  note(line, request);
}

void Announcer::drain(std::optional<RequestId> request, std::int64_t buffer) {
  std::string line = "drain";
  add_field(line, "buffer", buffer, 0);
  note(line, request);
}

void Announcer::hand_over(std::string_view verb, RequestId whole,
                          std::span<const RequestId> parts) {
  std::vector<RequestId> all{whole};
  all.insert(all.end(), parts.begin(), parts.end());
  port_.annotate(verb, all);
}

void Announcer::join(RequestId whole, std::span<const RequestId> parts) {
  hand_over("join", whole, parts);
}

void Announcer::defer(RequestId whole, std::span<const RequestId> parts) {
  hand_over("defer", whole, parts);
}

void Announcer::resume(RequestId whole) {
  note("resume", whole);
}

void Announcer::window(const Membership& membership) {
  note(fmt::format("serves {}", membership.context));
  std::string line = "window";
  add_membership(line, membership);
  note(line);
}

void Announcer::close_window(kernel::ContextId context) {
  note(fmt::format("close_window comm={}", context));
}

void Announcer::date_locks(kernel::ContextId context) {
  note(fmt::format("date_locks comm={}", context));
}

void Announcer::access(kernel::ContextId context, int target, const exec::WindowCommand& command,
                       const action::AccessPackings& packings, std::optional<RequestId> tracker) {
  const auto* verb = std::ranges::find(command_verbs, command.kind, &CommandVerb::kind);
  if (verb == command_verbs.end()) verb = command_verbs.begin();
  std::string line = fmt::format("{} comm={} to={}", verb->word, context, target);
  add_field(line, "put", command.sent_bytes, 0);
  add_field(line, "get", command.fetched_bytes, 0);
  for (const auto& [key, member] : packing_fields) {
    const kernel::Packing& packing = packings.*member;
    if (packing.bytes > 0) line += fmt::format(" {}={},{}", key, packing.bytes, packing.runs);
  }
  note(line, tracker);
}

void Announcer::flush(kernel::ContextId context, int target, bool local) {
  std::string line = fmt::format("flush comm={}", context);
  add_field(line, "to", target, exec::all_targets);
  add_flag(line, "local", local);
  note(line);
}

void Announcer::add_membership(std::string& line, const Membership& membership) {
  add_field(line, "comm", membership.context, kernel::world_context);
  line += group_field(membership);
  add_field(line, "as", membership.me, membership.members.world_rank(membership.me));
}

// A long list gets a name that depends on it alone, so that processes agree on it.
const std::string& Announcer::group_field(const Membership& membership) {
  const int size = membership.size;
  constexpr std::size_t longest_in_line = 32;
  const auto [entry, is_new] = group_fields_.try_emplace(membership.group);
  if (!is_new) return entry->second;

  std::vector<std::int64_t> members(size);
  for (int rank = 0; rank < size; ++rank)
    members[rank] = membership.members.world_rank(rank);
  if (size == ranks_ && std::ranges::is_sorted(members)) return entry->second;
  std::string list = write_list(members);
  if (list.size() > longest_in_line) {
    const std::string name = fmt::format("g{:x}", std::hash<std::string>()(list));
    note(fmt::format("define group {} {}", name, list));
    list = name;
  }
  return entry->second = " group=" + list;
}

void Announcer::define_neighbors(const coll::Call& call, kernel::ContextId context) {
  const int me = call.peers.me();
  if (!with_neighbors_.emplace(context, me).second) return;
  const coll::Surroundings& around = *call.surroundings;
  std::string line = fmt::format("define neighbors comm={} as={} from={} to={}", context, me,
                                 list_of(around.sources(me)), list_of(around.destinations(me)));
  add_flag(line, "cartesian", around.is_cartesian());
  add_flag(line, "distributed", !around.knows_whole_graph());
  note(line);
}

}  // namespace tutti::trace

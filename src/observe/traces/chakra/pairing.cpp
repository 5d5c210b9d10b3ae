#include "observe/traces/chakra/pairing.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "observe/traces/replayable/read/words.hpp"

namespace tutti::chakra {
namespace {

using kernel::Rank;

std::string show_place(const trace::Graphs& trace, Rank rank, const trace::Node& node) {
  return fmt::format("{}: {} is {}", trace.of(rank).path, trace.show(node), trace.describe(node));
}

struct MessageEnd {
  Rank from = 0;
  Rank to = 0;
  std::uint32_t tag = 0;
  trace::NodeIndex node = 0;

  auto envelope() const { return std::tie(from, to, tag); }
};

std::vector<MessageEnd> ends_of(const trace::Graphs& trace, trace::Node::Kind kind) {
  std::vector<MessageEnd> ends;
  for (Rank rank = 0; rank < std::ssize(trace.graphs); ++rank) {
    const std::vector<trace::Node>& nodes = trace.graphs[rank].nodes;
    for (trace::NodeIndex index = 0; index < nodes.size(); ++index) {
      const trace::Node& node = nodes[index];
      if (node.kind != kind) continue;
      if (node.peer >= std::ssize(trace.graphs) || trace.ranks > std::ssize(trace.graphs)) {
        throw InputError("{}, but the trace has {}; each rank needs its own",
                         show_place(trace, rank, node), counted(trace.graphs.size(), "file"));
      }
      ends.push_back({rank, node.peer, node.number, index});
      if (kind == trace::Node::receive) std::swap(ends.back().from, ends.back().to);
    }
  }
  std::ranges::stable_sort(ends, {}, &MessageEnd::envelope);
  return ends;
}

// One group's collectives, as each member has them.
using Calls = std::vector<trace::Node*>;

void check_agreement(const trace::Graphs& trace, Rank first, const Calls& firsts, Rank other,
                     const Calls& others) {
  const auto agree = [](const trace::Node* one, const trace::Node* another) {
    const bool may_differ =
        one->operation == coll::Collective::alltoall || one->operation == coll::Collective::barrier;
    return one->operation == another->operation && one->on_cpu == another->on_cpu &&
           (may_differ || one->bytes == another->bytes);
  };
  const auto [own, theirs] = std::ranges::mismatch(firsts, others, agree);
  const auto number = own - firsts.begin();
  if (own != firsts.end() && theirs != others.end()) {
    const auto exactly = [](const trace::Node* node) {
      return fmt::format("{} bytes on the {}", show_count(node->bytes),
                         node->on_cpu ? "CPU" : "GPU");
    };
    throw InputError(
        "ranks {} and {} disagree about their collective number {}:\n  {} ({})\n  {} ({})", first,
        other, number + 1, show_place(trace, first, **own), exactly(*own),
        show_place(trace, other, **theirs), exactly(*theirs));
  }
  if (own == firsts.end() && theirs == others.end()) return;
  const bool first_goes_on = own != firsts.end();
  throw InputError(
      "{}, which can never end: rank {} has only {} in that group",
      first_goes_on ? show_place(trace, first, **own) : show_place(trace, other, **theirs),
      first_goes_on ? other : first, counted(number, "collective"));
}

// Chakra does not say how an uneven all-to-all is split. Its largest input decides when it ends.
std::uint64_t even_out(const std::vector<const Calls*>& members) {
  std::uint64_t uneven = 0;
  for (std::size_t number = 0; number < members.front()->size(); ++number) {
    const auto bytes = [&](const Calls* calls) { return (*calls)[number]->bytes; };
    const auto [least, most] = std::ranges::minmax(members, {}, bytes);
    if (bytes(least) == bytes(most)) continue;
    ++uneven;
    for (const Calls* calls : members)
      (*calls)[number]->bytes = bytes(most);
  }
  return uneven;
}

}  // namespace

void pair_messages(trace::Graphs& trace) {
  const std::vector<MessageEnd> sends = ends_of(trace, trace::Node::send);
  const std::vector<MessageEnd> receives = ends_of(trace, trace::Node::receive);
  const auto [send, receive] =
      std::ranges::mismatch(sends, receives, {}, &MessageEnd::envelope, &MessageEnd::envelope);
  if (send != sends.end() || receive != receives.end()) {
    const bool is_send = receive == receives.end() ||
                         (send != sends.end() && send->envelope() < receive->envelope());
    const MessageEnd& lone = is_send ? *send : *receive;
    const Rank rank = is_send ? lone.from : lone.to;
    throw InputError("{} with tag {}, which can never end: that rank has no {} left for it",
                     show_place(trace, rank, trace.of(rank).nodes[lone.node]), lone.tag,
                     is_send ? "receive" : "send");
  }
  for (std::size_t i = 0; i < sends.size(); ++i) {
    trace::Node& sender = trace.graphs[sends[i].from].nodes[sends[i].node];
    trace::Node& receiver = trace.graphs[sends[i].to].nodes[receives[i].node];
    if (receiver.bytes != 0 && receiver.bytes < sender.bytes) {
      throw InputError("a message of {} bytes meets a receive of {}:\n  {}\n  {}", sender.bytes,
                       receiver.bytes, show_place(trace, sends[i].from, sender),
                       show_place(trace, sends[i].to, receiver));
    }
    receiver.bytes = sender.bytes;
    receiver.on_cpu = sender.on_cpu = sender.on_cpu && receiver.on_cpu;
    sender.number = receives[i].node;
    receiver.number = sends[i].node;
  }
}

void pair_collectives(trace::Graphs& trace) {
  std::map<std::pair<std::int32_t, Rank>, Calls> calls;  // by group and rank
  for (Rank rank = 0; rank < std::ssize(trace.graphs); ++rank) {
    for (trace::Node& node : trace.graphs[rank].nodes) {
      if (node.kind != trace::Node::collective) continue;
      if (node.bytes > trace::max_bytes / std::ssize(trace.groups[node.peer].members)) {
        throw InputError("{}, and all ranks' inputs may have at most {} bytes",
                         show_place(trace, rank, node), trace::max_bytes);
      }
      Calls& own = calls[{node.peer, rank}];
      node.number = own.size();
      own.push_back(&node);
    }
  }
  if (trace.graphs.size() == 1) return;

  std::uint64_t uneven = 0;
  for (std::int32_t group = 0; group < std::ssize(trace.groups); ++group) {
    const trace::Group& ranks = trace.groups[group].members;
    std::vector<const Calls*> members;
    for (const Rank rank : ranks) {
      members.push_back(&calls[{group, rank}]);
      check_agreement(trace, ranks.front(), *members.front(), rank, *members.back());
    }
    uneven += even_out(members);
  }
  if (uneven > 0) {
    trace.notes.push_back(fmt::format("in {} the ranks' sizes differ, and all got the largest",
                                      counted(uneven, "collective")));
  }
}

}  // namespace tutti::chakra

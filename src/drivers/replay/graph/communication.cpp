// The nodes of a GraphDriver that communicate.

#include <numeric>

#include "base/input_error.hpp"
#include "coll/registry/collectives.hpp"
#include "drivers/replay/graph/graph_driver.hpp"
#include "exec/gpu_messages.hpp"
#include "observe/traces/replayable/read/buffers.hpp"

namespace tutti::drivers {
namespace {

using trace::Node;

// The functions of call sites. The collectives are numbered after these.
enum GraphFunction : std::uint8_t { send_function = 1, receive_function, wait_function };

std::uint32_t function_of(const Node& node) {
  if (node.kind != Node::collective)
    return node.kind == Node::send ? send_function : receive_function;
  return wait_function + 1 + static_cast<std::uint32_t>(node.operation);
}

// Chakra gives no type, so a reduction's elements are taken to be the largest of a GPU's that fit.
coll::Call call_of(const Node& node, int members, int me) {
  coll::Call call{node.operation, coll::Peers(members, me)};
  const coll::Traits& traits = traits_of(node.operation);
  const bool is_divided =
      traits.input == coll::Extent::each_rank || traits.input == coll::Extent::each_rank_at_root;
  const coll::Count block = is_divided ? (node.bytes + members - 1) / members : node.bytes;
  if (traits.has(coll::Traits::reduces)) call.unit_bytes = std::gcd(block, coll::Count{4});
  const trace::Sizes sizes{block / call.unit_bytes};
  trace::set_buffers(call, sizes, sizes);
  return call;
}

}  // namespace

std::string_view GraphDriver::function_name(std::uint32_t function) {
  constexpr std::array<std::string_view, wait_function + 1> names{"", "send", "recv", "wait"};
  if (function < names.size()) return names[function];
  return name_of(static_cast<coll::Collective>(function - names.size()));
}

std::vector<trace::NodeIndex> GraphDriver::under_way(kernel::Rank rank) const {
  std::vector<NodeIndex> nodes;
  for (const auto& [index, pending] : players_[rank].communicating)
    nodes.push_back(index);
  return nodes;
}

void GraphDriver::start_communication(NodeIndex index) {
  const Node& started = node(index);
  Player& self = player();
  const kernel::CallSite site{function_of(started), started.name};
  enter(site);
  begin_call();
  self.is_in_wait = false;
  self.overlap.count(started, 1, kernel_.now());

  Communication& communication = self.communicating.try_emplace(index, *this, index).first->second;
  Pending& pending = communication.pending;
  if (started.kind == Node::collective)
    pending = post_collective(started);
  else if (started.kind == Node::send)
    pending.id = post_send(started);
  else if (const auto early = self.received_early.extract(index))
    pending.id = early.mapped();
  else
    pending.id = post_receive(index);
  if (!watch({&pending.id, 1}, communication.token())) end_communication(index);
}

void GraphDriver::end_communication(NodeIndex index) {
  Player& self = player();
  collect({&self.communicating.at(index).pending.id, 1}, {});
  self.communicating.erase(index);
  const bool is_mpis = gpus_.empty() || node(index).on_cpu;
  if (is_mpis && kernel_.clock_of(rank()) > kernel_.now())
    return end_at(index, kernel_.clock_of(rank()));
  self.overlap.count(node(index), -1, kernel_.now());
  end(index);
}

// A rank that does not compute has waited for this node. The request says so to the critical path.
void GraphDriver::resume_after(NodeIndex index) {
  const bool has_waited = is_timed() && player().overlap.is_exposed();
  end_communication(index);
  if (!has_waited) return repeat({rank()});
  const kernel::RequestId waited = open();
  watch({&waited, 1}, kernel::program_token);
  close(waited);
  release(waited);
}

Pending GraphDriver::post_collective(const Node& collective) try {
  const Venue& venue = venues_[collective.peer];
  const trace::Group& members = trace_.groups[collective.peer].members;
  const trace::action::CollectiveCall details{
      .call = call_of(collective, static_cast<int>(members.size()), venue.places.at(rank())),
      .group = &members,
      .context = kernel::self_context + 2 * (collective.peer + 1)};
  auto run = std::make_unique<ReplayedCollective>(
      executor_, venue.group, details, collective.number,
      collective.on_cpu ? std::span<const std::int8_t>() : venue.gpus);
  return {run->request(), std::move(run)};
} catch (const InputError& error) {
  throw InputError("{}: {}: {}", trace_.of(rank()).path, trace_.show(collective), error.what());
}

// The tag of a message is the node that receives it.
kernel::RequestId GraphDriver::post_send(const Node& send) {
  Player& receiver = players_[send.peer];
  if (trace_.of(send.peer).nodes[send.number].is_received_early &&
      receiver.awaited[send.number] > 0) {
    receiver.expected.push_back(send.number);
    repeat({send.peer});
  }
  kernel::Send message{.to = send.peer, .data = {.bytes = static_cast<std::uint64_t>(send.bytes)}};
  if (!gpus_.empty() && !send.on_cpu)
    message = exec::gpu_send({.members = &world_, .gpus = gpus_}, trace_.ranks, rank(), send.peer,
                             message.data);
  message.envelope = {kernel::world_context, rank(), static_cast<std::int32_t>(send.number)};
  return post(message);
}

kernel::RequestId GraphDriver::post_receive(NodeIndex index) {
  const Node& receive = node(index);
  kernel::Receive message{.data = {.bytes = static_cast<std::uint64_t>(receive.bytes)}};
  if (!gpus_.empty() && !receive.on_cpu)
    message =
        exec::gpu_receive({.members = &world_, .gpus = gpus_}, receive.peer, rank(), message.data);
  message.envelope = {kernel::world_context, receive.peer, static_cast<std::int32_t>(index)};
  return post(message);
}

// To observers, a rank computes unless its communication is exposed.
void GraphDriver::show_state() {
  if (!is_timed()) return;
  Player& self = player();
  if (!self.overlap.is_exposed()) {
    leave();
    observers().tell(&kernel::Observer::sleeps);
    self.is_in_wait = false;
  } else if (!std::exchange(self.is_in_wait, true)) {
    enter({wait_function, node(self.communicating.begin()->first).name});
    begin_call();
  }
}

}  // namespace tutti::drivers

#include "coll/registry/launch.hpp"

#include <algorithm>

#include "coll/registry/library.hpp"
#include "coll/stored/stored_algorithm.hpp"

namespace tutti::coll {
namespace {

bool takes_root(const Choice& choice) {
  if (choice.algorithm->stored) return true;
  return std::ranges::count(choice.algorithm->run.arguments(), Slot::root, &Argument::slot) > 0;
}

Schedule body_of(const Choice& choice, const Call& call, const Context& context) {
  if (choice.algorithm->stored) return choice.algorithm->stored->play(call);
  const bool rotate = traits_of(call.collective).has(Traits::rooted) && !takes_root(choice);
  return choice.algorithm->run({call, choice, context, rotate});
}

// Whether every rank can tell that no rank has any data.
bool is_empty_everywhere(const Call& call) {
  const Traits& traits = traits_of(call.collective);
  const bool knows_all_counts = !traits.has(Traits::uneven) || traits.has(Traits::reduces) ||
                                call.collective == Collective::allgatherv;
  return call.input.count() + call.output.count() == 0 && knows_all_counts &&
         traits.output != Extent::none && traits.output != Extent::each_neighbor;
}

Schedule no_steps() {
  co_return;
}

Schedule after_copy(Buffer from, Buffer to, Schedule body) {
  co_yield copy(from, to);
  co_yield std::move(body);
}

// Numbering the ranks from the root would change the order of the operands.
Schedule reduce_through_first(const Choice& choice, Call call, Context context) {
  const Peers& peers = call.peers;
  const int root = std::exchange(call.root, 0);
  const Blocks result = std::exchange(call.output, {});
  if (peers.me() == 0) {
    const Buffer total = co_yield scratch(call.input.count());
    call.output = total.split(1);
  }
  co_yield body_of(choice, call, context);
  if (peers.me() == 0) co_yield send(call.output[0], peers[root]);
  if (peers.me() == root) co_yield receive(result[0], peers[0]);
}

Call with_input_for_each_neighbor(Call call) {
  const std::size_t neighbors = call.surroundings->destinations(call.peers.me()).size();
  call.input = Blocks(std::vector<Buffer>(neighbors, call.input[0]));
  return call;
}

}  // namespace

bool skips(const Choice& choice, const Call& call) {
  return choice.alias && choice.alias->skips_empty_calls && is_empty_everywhere(call);
}

Schedule launch(const Choice& choice, const Call& call, Planner& planner, int depth) {
  if (skips(choice, call)) return no_steps();
  const Context context{.collective = call.collective,
                        .commutative = call.commutative,
                        .associative = call.associative,
                        .builtin_op = call.builtin_op,
                        .builtin_type = call.builtin_type,
                        .in_place = call.in_place,
                        .blocking = call.blocking,
                        .depth = static_cast<std::uint8_t>(depth),
                        .unit_bytes = call.unit_bytes,
                        .surroundings = call.surroundings,
                        .planner = &planner};
  switch (call.collective) {
    case Collective::allreduce:
      return after_copy(call.input[0], call.output[0], body_of(choice, call, context));
    case Collective::allgather:
    case Collective::allgatherv:
      return after_copy(call.input[0], call.output[call.peers.me()],
                        body_of(choice, call, context));
    case Collective::neighbor_allgather:
    case Collective::neighbor_allgatherv:
      return body_of(choice, with_input_for_each_neighbor(call), context);
    case Collective::reduce:
      if (!call.commutative && call.root != 0 && !takes_root(choice))
        return reduce_through_first(choice, call, context);
      [[fallthrough]];
    default:
      return body_of(choice, call, context);
  }
}

}  // namespace tutti::coll

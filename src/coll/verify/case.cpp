#include "coll/verify/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "coll/registry/collectives.hpp"
#include "coll/sample.hpp"
#include "coll/verify/dice.hpp"

namespace tutti::coll::verify {
namespace {

Count uneven_count(const Case& one, int from, int to) {
  const Traits& traits = traits_of(one.collective);
  // In place, a rank gets as much from another as it gives.
  if (one.in_place && traits.input == traits.output && from > to) std::swap(from, to);
  if (traits.input == Extent::one_block) to = from;
  if (traits.output == Extent::one_block) from = to;
  Dice dice(one.seed + Count{from} * one.ranks + to);
  switch (one.sizes) {
    case Case::Sizes::uneven:
      return dice.below(one.count + 1);
    case Case::Sizes::nearly_equal:
      return std::max<Count>(0, one.count - dice.below(2));
    case Case::Sizes::mostly_empty:
      return dice.one_in(4) ? one.count : 0;
    case Case::Sizes::one_long:
      return std::uint64_t(from) == one.seed % one.ranks ? one.count
                                                         : std::min<Count>(one.count, 1);
    default:
      return one.count;
  }
}

// The rank at the other end of each block.
std::vector<int> partners(const Call& call, Area area) {
  const Traits& traits = traits_of(call.collective);
  const int me = call.peers.me();
  if ((area == Area::input ? traits.input : traits.output) == Extent::each_neighbor) {
    return area == Area::input ? call.surroundings->destinations(me)
                               : call.surroundings->sources(me);
  }
  std::vector<int> ranks((area == Area::input ? call.input : call.output).size());
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

Blocks uneven_blocks(const Case& one, const Call& call, Area area) {
  using enum Case::Displacements;
  const Traits& traits = traits_of(one.collective);
  const int me = call.peers.me();
  const bool is_input = area == Area::input;
  const Extent extent = is_input ? traits.input : traits.output;
  if (extent == Extent::one_block) return Buffer{area, 0, uneven_count(one, me, me)}.split(1);

  const std::vector<int> others = partners(call, area);
  const Case::Displacements style = traits.has(Traits::reduces) ? packed : one.displacements;
  Dice dice(one.seed + 2 * me + (is_input ? 1 : 0));
  std::vector<int> order(others.size());
  std::iota(order.begin(), order.end(), 0);
  if (style == reversed) std::ranges::reverse(order);
  if (style == shuffled) dice.shuffle(order);

  std::vector<Buffer> blocks(others.size());
  Count offset = 0;
  for (const int index : order) {
    const int other = others[index] == Surroundings::no_neighbor ? me : others[index];
    const Count count = is_input ? uneven_count(one, me, other) : uneven_count(one, other, me);
    if (style != packed) offset += style == shuffled ? dice.below(3) : 1;
    blocks[index] = {area, offset, count};
    offset += count;
  }
  return blocks.empty() ? Blocks{} : Blocks(std::move(blocks));
}

Peers in_reverse(int ranks, int me) {
  const auto mirrored = [ranks](int index) { return ranks - 1 - index; };
  return Peers(ranks, mirrored(me)).subset(ranks, me, mirrored);
}

}  // namespace

std::vector<Call> calls_of(const Case& one) {
  std::vector<Call> calls;
  calls.reserve(one.ranks);
  for (int rank = 0; rank < one.ranks; ++rank) {
    Call call = sample_call(one.collective, one.ranks, rank, one.root, one.count,
                            one.communicator->seen_by(rank), 1);
    if (one.as_part) call.peers = in_reverse(one.ranks, rank);
    call.unit_bytes = one.unit_bytes;
    call.commutative = one.op != Case::Op::not_commutative;
    call.associative = one.op == Case::Op::on_integers;
    call.builtin_op = one.op <= Case::Op::on_floating_point;
    call.builtin_type = one.builtin_type;
    call.in_place = one.in_place;
    call.blocking = one.blocking;
    call.few_elements = one.few_elements;
    if (traits_of(one.collective).has(Traits::uneven)) {
      call.input = uneven_blocks(one, call, Area::input);
      call.output = uneven_blocks(one, call, Area::output);
    }
    calls.push_back(std::move(call));
  }
  return calls;
}

std::string describe(const Case& one) {
  constexpr std::array ops{"", ", floating point", ", a user's op", ", a non-commutative op"};
  constexpr std::array sizes{", uneven blocks", ", equal blocks", ", nearly equal blocks",
                             ", mostly empty blocks", ", long blocks at one rank"};
  constexpr std::array displacements{" in reverse order", " that adjoin", " with gaps",
                                     " in any order"};
  const Traits& traits = traits_of(one.collective);
  std::string text = fmt::format("{} ranks", one.ranks);
  if (traits.has(Traits::rooted)) text += fmt::format(", root {}", one.root);
  if (traits.output != Extent::none)
    text += fmt::format(", count {}{}", traits.has(Traits::uneven) ? "up to " : "", one.count);
  if (one.unit_bytes > 1) text += fmt::format(" in units of {} bytes", one.unit_bytes);
  if (traits.has(Traits::uneven)) {
    text += sizes[static_cast<int>(one.sizes)];
    if (!traits.has(Traits::reduces)) text += displacements[static_cast<int>(one.displacements)];
  }
  text += ops[static_cast<int>(one.op)];
  if (!one.builtin_type) text += ", a derived type";
  if (one.few_elements) text += ", fewer elements than ranks";
  if (one.in_place) text += ", in place";
  if (!one.blocking) text += ", non-blocking or persistent";
  if (one.as_part) text += ", as a part of another algorithm (see needs::whole_communicator)";
  if (traits.output == Extent::each_neighbor) text += ", " + one.communicator->topology();
  return text + ", " + one.communicator->placement();
}

}  // namespace tutti::coll::verify

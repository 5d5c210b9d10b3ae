#pragma once

#include <vector>

#include "coll/algorithms/common.hpp"

namespace tutti::coll {

inline std::vector<Collective> both_reduce_scatters() {
  return {Collective::reduce_scatter, Collective::reduce_scatter_block};
}

template <auto in_place, class... Parameters>
Schedule run_on_a_copy(Peers peers, Blocks input, Buffer output, Parameters... parameters) {
  const Buffer room = co_yield scratch(input.count());
  const Blocks sums = packed_like(input, room);
  co_yield copy(input.range(0, input.size()), room);
  co_yield in_place(peers, sums, parameters...);
  co_yield copy(sums[peers.me()], output);
}

template <auto in_place, class... Parameters>
constexpr auto with_parameters_of(Schedule (*)(Peers, Blocks, Parameters...)) {
  return run_on_a_copy<in_place, Parameters...>;
}

// Makes an algorithm of a function that overwrites its blocks, and leaves the result in its own.
template <auto in_place>
constexpr auto on_a_copy = with_parameters_of<in_place>(in_place);

}  // namespace tutti::coll

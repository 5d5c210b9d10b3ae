#pragma once

#include "coll/algorithms/alltoall/family.hpp"
#include "coll/shapes/direct.hpp"

namespace tutti::coll {

// What keeps the ranks in step, so that a fast one does not add to the load on a slow one.
enum class Lockstep : std::uint8_t { none, handshakes, one_barrier, barriers };

inline std::vector<Parameter> lockstep_parameters() {
  return {parameter::choice("sync", {"none", "handshakes", "one_barrier", "barriers"},
                            "what keeps the ranks in step"),
          parameter::part("barrier", Collective::barrier, parameter::selected, "used by `sync`")};
}

template <Pairing pairing>
Schedule pairwise_alltoall(Peers peers, Blocks input, Blocks output, Named<Lockstep, "sync"> sync,
                           Named<Part, "barrier"> barrier) {
  if (sync == Lockstep::one_barrier || sync == Lockstep::barriers) co_yield barrier(peers);
  co_yield copy(input[peers.me()], output[peers.me()]);
  const Pieces nothing;
  for (int step = 1; step < peers.size(); ++step) {
    const Partners next = pairing(peers, step);
    if (sync == Lockstep::barriers) co_yield barrier(peers);
    if (sync == Lockstep::handshakes && step > 1)
      co_yield exchange(padded(send(nothing, next.from), 1), padded(receive(nothing, next.to), 1));
    co_yield exchange(send(input[next.to], next.to), receive(output[next.from], next.from));
  }
}

}  // namespace tutti::coll

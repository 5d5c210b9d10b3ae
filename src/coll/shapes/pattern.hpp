#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "coll/language/schedule.hpp"
#include "coll/shapes/shares.hpp"
#include "coll/shapes/tree_walks.hpp"

namespace tutti::coll {

// The messages that one rank has in flight together.
struct Round {
  struct Move {
    Pieces data;
    Peer peer;
  };

  void send(Pieces data, Peer to) { sends.push_back({std::move(data), to}); }
  void receive(Pieces data, Peer from) { receives.push_back({std::move(data), from}); }

  std::vector<Move> sends;
  std::vector<Move> receives;
};

// One rank's part in an allgather, as rounds that can be looked up in any order: it starts with one
// share and receives every other once. Run backwards, with each message turned round, the same
// rounds are a reduce-scatter.
struct Pattern {
  int me = 0;
  int rounds = 0;
  std::function<void(int step, Round& round)> describe;
  std::optional<Repetition> ring{};  // if the rounds are alike
};

Schedule allgather_by(Pattern pattern, Empty empty = Empty::sent);

// Every share starts as this rank's operand. The one that it would start the allgather with ends as
// the result.
Schedule reduce_scatter_by(Pattern pattern, Empty empty = Empty::sent);

// A reduce-scatter, and the allgather that retraces it.
Schedule allreduce_by(Pattern pattern, Empty empty = Empty::sent);

}  // namespace tutti::coll

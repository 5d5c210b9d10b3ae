#pragma once

#include "coll/stored/hazards.hpp"

namespace tutti::coll::stored {

// Appends steps to a schedule's ranks. Its messages are posted, and each is waited for just before
// a later step needs its buffer. The result cannot deadlock if both ends of every message are added
// before anything that waits for either.
class Sequencer {
 public:
  explicit Sequencer(StoredSchedule& schedule) : schedule_(schedule), ranks_(schedule.size()) {}

  StepId add(int rank, const Step& step, Buffers sources, Buffers targets);

  StepId send(int rank, Buffer data, int to) {
    return add(rank, {.kind = Step::Kind::send, .peer = to}, {&data, 1}, {});
  }
  StepId receive(int rank, Buffer data, int from) {
    return add(rank, {.kind = Step::Kind::receive, .peer = from}, {}, {&data, 1});
  }
  void copy(int rank, Buffer from, Buffer to, std::uint32_t line = 0) {
    add(rank, {.kind = Step::Kind::copy, .line = line}, {&from, 1}, {&to, 1});
  }
  void reduce(int rank, Buffer operand, Buffer result) {
    add(rank, {.kind = Step::Kind::reduce}, {&operand, 1}, {&result, 1});
  }

  // Does nothing unless that step is a message that has not been waited for.
  void wait(int rank, StepId id);

 private:
  struct Rank {
    Hazards hazards;
    std::vector<bool> pending;  // by step
  };

  StoredSchedule& schedule_;
  std::vector<Rank> ranks_;
};

}  // namespace tutti::coll::stored

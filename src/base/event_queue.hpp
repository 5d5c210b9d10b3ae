#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/time.hpp"

namespace tutti::sim {

// Events in order of time, and of pushing within an instant.
//
// Ranks move in step, so most events share their instant with many others. The heap therefore
// holds runs: lists of events of one instant, which cost nothing to keep in order.
template <class Payload>
class EventQueue {
 public:
  bool empty() const { return runs_.empty(); }
  Time next_time() const { return empty() ? never : runs_.front().time; }

  void push(Time time, Payload payload) {
    const Index node = store(std::move(payload));
    OpenRun& open = open_run(time);
    if (open.last != none && open.time == time) {
      nodes_[open.last].next = node;
    } else {
      add_run({time, runs_begun_++, node});
    }
    open = {time, node};
  }

  // For these two the queue must not be empty.
  const Payload& front() const { return nodes_[runs_.front().first].payload; }

  Payload pop() {
    Run& run = runs_.front();
    const Index node = run.first;
    run.first = nodes_[node].next;
    if (run.first == none) {
      OpenRun& open = open_run(run.time);
      if (open.last == node) open.last = none;
      drop_first_run();
    }
    nodes_[node].next = std::exchange(free_, node);
    return std::move(nodes_[node].payload);
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};
  static constexpr int open_run_bits = 6;

  struct Node {
    Payload payload;
    Index next;
  };

  struct Run {
    Time time;
    std::uint64_t sequence;
    Index first;

    bool before(const Run& other) const {
      return time != other.time ? time < other.time : sequence < other.sequence;
    }
  };

  // The latest run of an instant. Once another instant takes its place, the run grows no more.
  struct OpenRun {
    Time time = 0;
    Index last = none;
  };

  OpenRun& open_run(Time time) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return open_runs_[static_cast<std::uint64_t>(time) * golden_ratio >> (64 - open_run_bits)];
  }

  Index store(Payload payload) {
    if (free_ == none) {
      nodes_.push_back({std::move(payload), none});
      return static_cast<Index>(nodes_.size() - 1);
    }
    const Index node = std::exchange(free_, nodes_[free_].next);
    nodes_[node] = {std::move(payload), none};
    return node;
  }

  void add_run(Run run) {
    runs_.emplace_back();
    lift(runs_.size() - 1, run);
  }

  // The hole sinks to a leaf without a look at the run that fills it, which belongs near there.
  void drop_first_run() {
    const std::size_t last = runs_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
      child += runs_[child + 1].before(runs_[child]) ? 1 : 0;
      runs_[hole] = runs_[child];
      hole = child;
    }
    if (hole != last) lift(hole, runs_[last]);
    runs_.pop_back();
  }

  void lift(std::size_t hole, Run run) {
    for (; hole > 0 && run.before(runs_[(hole - 1) / 2]); hole = (hole - 1) / 2)
      runs_[hole] = runs_[(hole - 1) / 2];
    runs_[hole] = run;
  }

  std::vector<Run> runs_;  // a binary heap
  std::vector<Node> nodes_;
  Index free_ = none;
  std::uint64_t runs_begun_ = 0;
  std::array<OpenRun, 1 << open_run_bits> open_runs_;
};

}  // namespace tutti::sim

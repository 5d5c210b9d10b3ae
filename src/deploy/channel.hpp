#pragma once

// Tutti's messages travel on private copies of MPI_COMM_WORLD, which no receive of the program can
// match. A copy for each communicator would run the program's attribute callbacks, and use up half
// of the 2,048 communicators that MPICH allows. So communicators are told apart by tags.

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "deploy/world.hpp"

namespace tutti::deploy {

// Hands out the numbers below a bound, each to one holder at a time. For any thread.
class Numbers {
 public:
  explicit Numbers(int bound = 0) : bound_(bound) {}

  // Throws InputError if none is left.
  int take();
  void give_back(int number);

 private:
  std::mutex mutex_;
  std::vector<int> free_;
  int next_ = 0;
  int bound_;
};

// The private communicators, whose tags are cut into slots. A channel has one slot at each rank.
class Carriers {
 public:
  // So many collectives of one channel can be under way. A later one waits for its turn.
  static constexpr int ways = 4;

  struct Envelope {
    Handle comm;
    int tag;
  };

  // Collective.
  Carriers();
  ~Carriers();

  Envelope envelope(int slot, int way, int lane) const;
  Numbers& slots() { return slots_; }

  // A copy of MPI_COMM_SELF. Tag 0 is for packing.
  Handle self() const { return self_; }
  Numbers& tags_of_self() { return tags_of_self_; }

 private:
  int slots_in_each_;
  std::vector<Handle> worlds_;
  Handle self_;
  Numbers slots_;
  Numbers tags_of_self_;
};

// The messages of one communicator's collectives, or of one persistent collective, which ranks may
// start in any order. A message's tag is in its receiver's slot, so ranks need not agree on one.
class Channel {
 public:
  // Collective over `comm`, but it does not wait.
  Channel(Carriers& carriers, Handle comm, int ranks);

  // The first of all, which has the same slot everywhere.
  explicit Channel(Carriers& carriers);

  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // Collectives are numbered as they start, alike on all ranks.
  std::uint64_t next_sequence() { return started_++; }
  bool may_begin(std::uint64_t sequence);
  void end(std::uint64_t sequence) { ++ended_[sequence % Carriers::ways]; }

  Carriers::Envelope envelope(int receiver, std::uint64_t sequence, int lane) const {
    return carriers_.envelope(slots_.empty() ? own_slot_ : slots_[receiver],
                              static_cast<int>(sequence % Carriers::ways), lane);
  }

 private:
  Carriers& carriers_;
  int own_slot_;
  std::vector<int> slots_;  // by rank
  Handle learning_slots_ = real.MPI_REQUEST_NULL;
  std::uint64_t started_ = 0;
  std::array<std::uint64_t, Carriers::ways> ended_{};
};

}  // namespace tutti::deploy

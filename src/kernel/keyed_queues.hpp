#pragma once

#include <cstdint>
#include <vector>

#include "base/prefetch.hpp"

namespace tutti::kernel {

// Queues of small integers, each found by its key in constant time. The caller knows the keys: it
// gives a hash, and a test of whether some member has the key.
class KeyedQueues {
 public:
  using Id = std::uint32_t;
  static constexpr Id none = ~Id{0};

  // Ranks often go through their peers in order, so neighbouring `near`s get neighbouring places.
  static std::uint32_t hash(std::uint64_t far, std::uint32_t near) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    constexpr int neighbours_bits = 6;
    return static_cast<std::uint32_t>(
               (far ^ std::uint64_t{near >> neighbours_bits} << 22) * golden_ratio >> 32) +
           near;
  }

  // These two give the oldest that is then in the queue, or `none`.
  Id first(std::uint32_t hash, auto has_key) const {
    Id id = buckets_[hash & mask()];
    while (id != none && !(entries_[id].hash == hash && has_key(id)))
      id = entries_[id].chain;
    return id;
  }
  Id append(Id id, std::uint32_t hash, auto has_key) {
    return append_to(first(hash, has_key), id, hash);
  }

  // Gives the one that has become the oldest by this, or `none`.
  Id remove(Id id);

  // It will be removed soon.
  void prefetch_entry(Id id) const { prefetch(entries_[id]); }

  // The two steps of a search that is to come. The second gives the likely answer.
  void prefetch_bucket(std::uint32_t hash) const { prefetch(buckets_[hash & mask()]); }
  Id prefetch_first(std::uint32_t hash) const {
    const Id id = buckets_[hash & mask()];
    if (id != none) prefetch(entries_[id]);
    return id;
  }

 private:
  static constexpr Id not_first = none - 1;

  // A queue is a ring, and its first member stands for it in a bucket's chain.
  struct Entry {
    Id previous = none;
    Id next = none;
    Id chain = not_first;
    std::uint32_t hash = 0;
  };

  std::uint32_t mask() const { return static_cast<std::uint32_t>(buckets_.size() - 1); }
  Id append_to(Id first, Id id, std::uint32_t hash);
  void add_to_bucket(Id id);
  void grow();

  std::vector<Id> buckets_ = std::vector<Id>(16, none);
  std::vector<Entry> entries_;  // by id
  std::size_t queues_ = 0;
};

}  // namespace tutti::kernel

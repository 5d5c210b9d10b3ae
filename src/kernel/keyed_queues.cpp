#include "kernel/keyed_queues.hpp"

#include <utility>

namespace tutti::kernel {

KeyedQueues::Id KeyedQueues::append_to(Id first, Id id, std::uint32_t hash) {
  if (id >= entries_.size()) entries_.resize(std::size_t{id} + 256);
  if (first != none) {
    const Id last = std::exchange(entries_[first].previous, id);
    entries_[last].next = id;
    entries_[id] = {last, first, not_first, hash};
    return first;
  }
  if (2 * ++queues_ > buckets_.size()) grow();
  entries_[id] = {id, id, none, hash};
  add_to_bucket(id);
  return id;
}

inline void KeyedQueues::add_to_bucket(Id id) {
  entries_[id].chain = std::exchange(buckets_[entries_[id].hash & mask()], id);
}

KeyedQueues::Id KeyedQueues::remove(Id id) {
  const Entry entry = std::exchange(entries_[id], {});
  const bool is_alone = entry.next == id;
  if (!is_alone) {
    entries_[entry.previous].next = entry.next;
    entries_[entry.next].previous = entry.previous;
  }
  if (entry.chain == not_first) return none;

  Id* link = &buckets_[entry.hash & mask()];
  while (*link != id)
    link = &entries_[*link].chain;
  if (is_alone) {
    --queues_;
    *link = entry.chain;
    return none;
  }
  entries_[entry.next].chain = entry.chain;
  return *link = entry.next;
}

void KeyedQueues::grow() {
  buckets_.assign(4 * buckets_.size(), none);
  for (Id id = 0; id < entries_.size(); ++id) {
    if (entries_[id].chain != not_first) add_to_bucket(id);
  }
}

}  // namespace tutti::kernel

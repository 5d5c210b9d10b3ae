#include "kernel/request_index.hpp"

#include <cstddef>
#include <utility>

namespace tutti::kernel {

auto RequestIndex::links_of() {
  return
      [this](RequestId id) -> ListLinks& { return entries_[static_cast<std::size_t>(id)].links; };
}

std::size_t RequestIndex::home_of(const Key& key) const {
  const auto join = [](std::uint32_t high, std::uint32_t low) {
    return std::uint64_t{high} << 32 | low;
  };
  const auto stir = [](std::uint64_t value) {
    const __uint128_t product = __uint128_t{value} * 0x9E3779B97F4A7C15;
    return static_cast<std::uint64_t>(product >> 64 ^ product);
  };
  return stir(stir(join(key.mailbox, key.context)) ^ join(key.source, key.tag)) &
         (slots_.size() - 1);
}

std::size_t RequestIndex::find(const Key& key) const {
  std::size_t slot = home_of(key);
  while (!slots_[slot].list.empty() && slots_[slot].key != key)
    slot = (slot + 1) & (slots_.size() - 1);
  return slot;
}

RequestId RequestIndex::append(Rank mailbox, Envelope envelope, RequestId request) {
  const auto index = static_cast<std::size_t>(request);
  if (index >= entries_.size()) entries_.resize(index + 1);
  entries_[index].serial = appended_++;

  if (2 * lists_ >= slots_.size()) grow();
  const Key key(mailbox, envelope);
  Slot& slot = slots_[find(key)];
  lists_ += slot.list.empty() ? 1 : 0;
  slot.key = key;
  slot.list.append(request, links_of());
  return slot.list.first();
}

RequestId RequestIndex::remove(Rank mailbox, Envelope envelope, RequestId request) {
  const std::size_t slot = find(Key(mailbox, envelope));
  slots_[slot].list.remove(request, links_of());
  const RequestId oldest = slots_[slot].list.first();
  if (oldest == no_request) vacate(slot);
  return oldest;
}

// Later slots move up, so that no search stops short at the gap.
void RequestIndex::vacate(std::size_t slot) {
  --lists_;
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t next = (slot + 1) & mask; !slots_[next].list.empty(); next = (next + 1) & mask) {
    if (((next - home_of(slots_[next].key)) & mask) < ((next - slot) & mask)) continue;
    slots_[slot] = std::exchange(slots_[next], {});
    slot = next;
  }
}

void RequestIndex::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (!slot.list.empty()) slots_[find(slot.key)] = slot;
  }
}

RequestId RequestIndex::older(RequestId one, RequestId other) const {
  if (one == no_request) return other;
  if (other == no_request) return one;
  const auto serial = [this](RequestId id) {
    return entries_[static_cast<std::size_t>(id)].serial;
  };
  return serial(one) < serial(other) ? one : other;
}

}  // namespace tutti::kernel

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "base/time.hpp"

namespace tutti::sim {

// Events in order of time, and of pushing within an instant.
//
// A heap of a million events misses the cache at each level. This is a quicksort that is done only
// as far as is needed: the next few events are in order, and the later ones wait in layers, each
// for a stretch of time. All its work is on neighbouring memory, and a caller can see what is next.
template <class Payload>
class EventQueue {
 public:
  struct Event {
    Time time;
    Payload payload;
  };

  bool empty() const { return first_ == end_; }
  Time next_time() const { return empty() ? never : soon_[first_].time; }

  void push(Time time, const Payload& payload) {
    if (end_ == soon_.size()) make_room();
    if (depth_ > 0 && time >= layers_[depth_ - 1].from) return put_off({time, payload});
    std::size_t hole = end_++;
    for (; hole > first_ && soon_[hole - 1].time > time; --hole)
      soon_[hole] = soon_[hole - 1];
    soon_[hole] = {time, payload};
  }

  // The queue must not be empty.
  Payload pop() {
    const Payload payload = soon_[first_++].payload;
    if (depth_ > 0 && end_ - first_ < in_sight)
      refill();
    else if (empty())
      first_ = end_ = 0;
    return payload;
  }

  // The one that comes after `skipped` others. Null if there is none, and perhaps if it is not
  // among the next dozen.
  const Payload* upcoming(std::size_t skipped) const {
    return first_ + skipped < end_ ? &soon_[first_ + skipped].payload : nullptr;
  }

 private:
  static constexpr std::size_t in_sight = 12;
  static constexpr std::size_t batch = 20;

  // Its events come after those of all deeper layers, and none is earlier than `from`.
  struct Layer {
    Time from = 0;
    std::vector<Event> events;
    std::size_t taken = 0;
    bool is_sorted = true;

    std::span<Event> waiting() { return std::span(events).subspan(taken); }
  };

  Layer& add_layer(Time from) {
    if (depth_ == layers_.size()) layers_.emplace_back();
    Layer& layer = layers_[depth_++];
    layer.from = from;
    layer.events.clear();
    layer.taken = 0;
    layer.is_sorted = true;
    return layer;
  }

  void put_off(const Event& event) {
    std::size_t index = 0;
    for (std::size_t left = depth_; left > 1; left -= left / 2)
      index += layers_[index + left / 2 - 1].from > event.time ? left / 2 : 0;
    Layer& layer = layers_[index];
    layer.is_sorted &= layer.events.back().time <= event.time;
    layer.events.push_back(event);
  }

  void move_to_front() {
    if (first_ > 0) std::copy(soon_.begin() + first_, soon_.begin() + end_, soon_.begin());
    end_ -= first_;
    first_ = 0;
  }

  [[gnu::noinline]] void make_room() {
    move_to_front();
    constexpr std::size_t kept = in_sight + batch / 2;
    if (end_ <= in_sight + batch) return;
    add_layer(soon_[kept].time).events.assign(soon_.begin() + kept, soon_.begin() + end_);
    end_ = kept;
  }

  [[gnu::noinline]] void refill() {
    move_to_front();
    while (depth_ > 0 && end_ < in_sight) {
      Layer& layer = layers_[depth_ - 1];
      if (layer.is_sorted || layer.waiting().size() <= batch)
        take_batch(layer);
      else
        split_deepest();
    }
  }

  void take_batch(Layer& layer) {
    const std::size_t count = std::min(batch, layer.waiting().size());
    for (const Event& event : layer.waiting().first(count)) {
      std::size_t hole = end_++;
      for (; hole > 0 && soon_[hole - 1].time > event.time; --hole)
        soon_[hole] = soon_[hole - 1];
      soon_[hole] = event;
    }
    layer.taken += count;
    layer.from = soon_[end_ - 1].time;
    if (layer.waiting().empty()) {
      --depth_;
    } else if (layer.taken > layer.waiting().size()) {
      layer.events.erase(layer.events.begin(), layer.events.begin() + layer.taken);
      layer.taken = 0;
    }
  }

  void split_deepest() {
    Layer& early = add_layer(layers_[depth_ - 1].from);
    Layer& late = layers_[depth_ - 2];
    const std::span<const Event> all = late.waiting();
    const Time middle = all[all.size() / 2].time;
    const auto [low, high] = std::minmax(all[all.size() / 6].time, all[all.size() / 6 * 5].time);
    late.from = std::clamp(middle, low, high);

    const auto count_until = [all](Time last) -> std::size_t {
      return std::ranges::count_if(all, [last](const Event& one) { return one.time <= last; });
    };
    Time last = late.from - 1;
    std::size_t count = count_until(last);
    early.is_sorted = count == 0;  // then it takes the events of the very first instant
    if (count == 0) count = count_until(++last);
    if (count == all.size()) {
      late.is_sorted = true;
      --depth_;
      return;
    }

    // Each event is written to both sides, since a branch could not be predicted.
    early.events.resize(count + 1);
    Event* to_early = early.events.data();
    Event* to_late = late.events.data();
    for (const Event event : all) {
      const std::size_t is_early = event.time <= last ? 1 : 0;
      *to_early = *to_late = event;
      to_early += is_early;
      to_late += 1 - is_early;
    }
    early.events.pop_back();
    late.events.resize(all.size() - count);
    late.taken = 0;
  }

  std::size_t first_ = 0;
  std::size_t end_ = 0;
  std::size_t depth_ = 0;      // the layers in use; the others keep their memory for later
  std::vector<Layer> layers_;  // from the latest
  std::array<Event, in_sight + 2 * batch> soon_{};
};

}  // namespace tutti::sim

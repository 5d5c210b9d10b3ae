#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>

namespace tutti::drivers {

// The last few values, in no order. Zeroed memory is an empty one.
template <class T, std::uint32_t capacity>
class Latest {
 public:
  void add(T value) {
    values_[next_] = value;
    next_ = (next_ + 1) % capacity;
    if (size_ < capacity) ++size_;
  }

  std::span<const T> all() const { return {values_.data(), size_}; }
  std::uint32_t size() const { return size_; }

  // The values from `low` to `high`. A branch could not be predicted, here or below.
  Latest between(T low, T high) const {
    Latest some;
    std::uint32_t count = 0;
    for (const T value : all()) {
      some.values_[count] = value;
      count += static_cast<int>(value >= low) & static_cast<int>(value <= high);
    }
    some.size_ = static_cast<std::uint16_t>(count);
    some.next_ = some.size_ % capacity;
    return some;
  }

  // The lower of the two in the middle. There must be one.
  T median() const {
    std::array<T, (capacity + 3) / 4 * 4> values;
    values.fill(std::numeric_limits<T>::infinity());
    std::ranges::copy(all(), values.begin());
    const int middle = (size_ - 1) / 2;
    for (const T candidate : all()) {
      int below = 0;
      int up_to = 0;
      for (const T value : values) {
        below += value < candidate ? 1 : 0;
        up_to += value <= candidate ? 1 : 0;
      }
      if (below <= middle && middle < up_to) return candidate;
    }
    return values_[0];
  }

 private:
  std::array<T, capacity> values_{};
  std::uint16_t size_ = 0;
  std::uint16_t next_ = 0;
};

}  // namespace tutti::drivers

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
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

  // The values from `low` to `high`.
  Latest between(T low, T high) const {
    Latest some;
    for (const T value : all()) {
      if (value >= low && value <= high) some.values_[some.size_++] = value;
    }
    some.next_ = some.size_ % capacity;
    return some;
  }

  // The lower of the two in the middle. There must be one.
  T median() const {
    std::array<T, capacity> values = values_;
    const auto middle = values.begin() + (size_ - 1) / 2;
    std::nth_element(values.begin(), middle, values.begin() + size_);
    return *middle;
  }

 private:
  std::array<T, capacity> values_{};
  std::uint16_t size_ = 0;
  std::uint16_t next_ = 0;
};

}  // namespace tutti::drivers

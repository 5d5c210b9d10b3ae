#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace tutti::record {

using Nanoseconds = std::int64_t;

// Failed polls in quick succession. The program waits in them, or works a little between each two.
// Only their end tells which: a wait ends when one of the same polls succeeds.
class Spin {
 public:
  // `target` is a digest of what the poll asks for.
  void add_failure(std::uint64_t target) {
    if (!has_failed(target)) targets_[count_++] = target;
  }
  void add_time(Nanoseconds time) { time_ += time; }

  bool has_failed(std::uint64_t target) const {
    return count_ == targets_.size() ||
           std::count(targets_.begin(), targets_.begin() + count_, target) > 0;
  }

  // Gives its time.
  Nanoseconds end() {
    count_ = 0;
    return std::max<Nanoseconds>(std::exchange(time_, 0), 0);
  }

 private:
  Nanoseconds time_ = 0;
  std::size_t count_ = 0;
  std::array<std::uint64_t, 16> targets_{};  // once it is full, it stands for all
};

}  // namespace tutti::record

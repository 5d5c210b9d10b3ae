#pragma once

#include <cstdint>

namespace tutti::machine {

// Division by a fixed number as one multiplication, for routes are mostly divisions. Exact for
// dividends below 2^31 (Lemire, Kaser and Kurz, "Faster remainder by direct computation", 2019).
class Divisor {
 public:
  explicit Divisor(std::uint32_t value)
      : inverse_((std::uint64_t{1} << 63) / value + 1), value_(value) {}

  std::uint32_t value() const { return value_; }

  friend std::uint32_t operator/(std::uint32_t dividend, const Divisor& divisor) {
    const __uint128_t doubled = std::uint64_t{dividend} * 2;
    return static_cast<std::uint32_t>(doubled * divisor.inverse_ >> 64);
  }

  friend std::uint32_t operator%(std::uint32_t dividend, const Divisor& divisor) {
    return dividend - dividend / divisor * divisor.value_;
  }

 private:
  std::uint64_t inverse_;
  std::uint32_t value_;
};

}  // namespace tutti::machine

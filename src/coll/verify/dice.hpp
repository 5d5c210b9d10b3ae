#pragma once

#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

namespace tutti::coll::verify {

// Each bit of the result depends on all bits of the number.
constexpr std::uint64_t scrambled(std::uint64_t number) {
  for (int round = 0; round < 3; ++round)
    number = (number ^ number >> 31) * 0x9E3779B97F4A7C15U + 1;
  return number ^ number >> 32;
}

// Draws that are the same on every machine, as those of <random>'s distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(scrambled(seed)) {}

  std::int64_t below(std::int64_t end) {
    return static_cast<std::int64_t>(scrambled(++state_) % end);
  }
  bool one_in(int times) { return below(times) == 0; }
  const auto& among(const auto& items) { return items[below(std::ssize(items))]; }

  template <class Item>
  void shuffle(std::vector<Item>& items) {
    for (std::int64_t left = std::ssize(items); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

  // A product of `number` with at most so many factors, none of them 1 unless `number` is.
  std::vector<int> factors_of(int number, int most) {
    std::vector<int> factors(most, 1);
    for (int prime = 2; number > 1; ++prime) {
      for (; number % prime == 0; number /= prime)
        factors[below(most)] *= prime;
    }
    std::erase(factors, 1);
    if (factors.empty()) factors.push_back(1);
    return factors;
  }

 private:
  std::uint64_t state_;
};

}  // namespace tutti::coll::verify

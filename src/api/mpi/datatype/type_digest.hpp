#pragma once

#include <cstdint>

namespace tutti::mpi {

// A polynomial hash of a list of small numbers. It is the same however the list was put together,
// and a list that repeats n times takes log n steps.
class TypeDigest {
 public:
  TypeDigest() = default;
  static TypeDigest of(int number) { return {static_cast<std::uint64_t>(number) + 1, base}; }

  // Below 2^31.
  std::uint32_t hash() const { return static_cast<std::uint32_t>(hash_); }

  TypeDigest then(TypeDigest next) const {
    return {(hash_ * next.shift_ + next.hash_) % prime, shift_ * next.shift_ % prime};
  }

  TypeDigest repeated(std::int64_t times) const {
    TypeDigest all;
    for (TypeDigest doubled = *this; times > 0; times /= 2, doubled = doubled.then(doubled)) {
      if (times % 2 == 1) all = all.then(doubled);
    }
    return all;
  }

  // A hash that the list shares with all its repetitions, and that is below 2^31 too.
  std::uint32_t hash_of_period() const {
    // Repeating multiplies the hash and shift_ - 1 by the same number, so their quotient stays.
    std::uint64_t quotient = hash_;
    std::uint64_t power = shift_ - 1;
    for (std::uint64_t exponent = prime - 2; exponent > 0;
         exponent /= 2, power = power * power % prime) {
      if (exponent % 2 == 1) quotient = quotient * power % prime;
    }
    return static_cast<std::uint32_t>(quotient);
  }

 private:
  static constexpr std::uint64_t prime = (std::uint64_t{1} << 31) - 1;
  static constexpr std::uint64_t base = 48271;  // a primitive root

  TypeDigest(std::uint64_t hash, std::uint64_t shift) : hash_(hash), shift_(shift) {}

  std::uint64_t hash_ = 0;
  std::uint64_t shift_ = 1;  // the base to the power of the list's length
};

}  // namespace tutti::mpi

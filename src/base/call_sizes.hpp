#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

namespace tutti {

// Calls of a collective that differ only in their bytes, and those by less than a factor of two.
struct SimilarCalls {
  int ranks = 0;
  bool blocking = true;
  bool commutative = true;
  std::uint64_t calls = 0;
  std::uint64_t total_bytes = 0;  // of one block of each call

  std::uint64_t mean_bytes() const { return total_bytes / calls; }
};

// How often a collective was called at each size. Past `most_classes`, new sizes are not kept.
class CallSizes {
 public:
  static constexpr std::size_t most_classes = 256;

  void add(const SimilarCalls& more) {
    const Class wanted = class_of(more);
    const auto place = std::ranges::lower_bound(classes_, wanted, {}, class_of);
    if (place != classes_.end() && class_of(*place) == wanted) {
      place->calls += more.calls;
      place->total_bytes += more.total_bytes;
    } else if (classes_.size() < most_classes) {
      classes_.insert(place, more);
    }
  }

  // By ranks, then by bytes.
  std::span<const SimilarCalls> classes() const { return classes_; }

 private:
  using Class = std::tuple<int, int, bool, bool>;

  static Class class_of(const SimilarCalls& some) {
    return {some.ranks, std::bit_width(some.mean_bytes()), some.blocking, some.commutative};
  }

  std::vector<SimilarCalls> classes_;
};

}  // namespace tutti

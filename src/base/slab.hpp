#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/prefetch.hpp"

namespace tutti {

// Objects named by small integers. They never move, and a freed one is handed out again as it was
// left, so that steady use allocates nothing.
template <class T>
class Slab {
 public:
  using Index = std::uint32_t;

  Index acquire() {
    if (!free_.empty()) {
      const Index index = free_.back();
      free_.pop_back();
      if (free_.size() > long_unused) prefetch((*this)[free_[free_.size() - 12]]);
      return index;
    }
    if (size_ % chunk_size == 0) chunks_.push_back(std::make_unique<T[]>(chunk_size));
    return size_++;
  }

  void release(Index index) { free_.push_back(index); }

  T& operator[](Index index) { return chunks_[index / chunk_size][index % chunk_size]; }
  const T& operator[](Index index) const { return chunks_[index / chunk_size][index % chunk_size]; }

  // Every index ever handed out is below this.
  Index extent() const { return size_; }

 private:
  static constexpr Index chunk_size = 256;
  static constexpr std::size_t long_unused =
      64;  // with more free ones, they may have left the cache

  std::vector<std::unique_ptr<T[]>> chunks_;
  std::vector<Index> free_;
  Index size_ = 0;
};

}  // namespace tutti

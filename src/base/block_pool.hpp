#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace tutti {

// Uninitialised memory for short-lived data. Blocks are kept for reuse by size, so steady use
// allocates nothing; very large ones go straight back to the heap.
class BlockPool {
 public:
  std::byte* acquire(std::size_t bytes);

  // `bytes` is what was asked for.
  void release(std::byte* block, std::size_t bytes);

 private:
  struct Free {
    Free* next;
  };

  std::byte* carve(std::size_t bytes);

  std::array<Free*, 64> free_{};
  std::vector<std::unique_ptr<std::byte[]>> chunks_;
  std::byte* unused_ = nullptr;
  std::size_t unused_bytes_ = 0;
};

}  // namespace tutti

#pragma once

// The memory of windows, on this process's heap.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

namespace tutti::mpi {

// Null if there is no room. `alignment` is a power of two.
std::shared_ptr<std::byte> zeroed_block(std::uint64_t bytes, std::uint64_t alignment);

// Job::share_memory for ranks that all live in this process.
class HeapBlocks {
 public:
  std::shared_ptr<std::byte> share(std::uint64_t key, std::uint64_t bytes, int sharers);

 private:
  struct Offer {
    std::shared_ptr<std::byte> block;
    int takers = 0;
  };

  std::map<std::uint64_t, Offer> offers_;
};

}  // namespace tutti::mpi

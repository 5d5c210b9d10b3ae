#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "api/cuda/error.hpp"

namespace tutti::cuda {

// Memory that CUDA knows of. All of it is the host's, so MPI can use it too.
struct Block {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;
  cudaMemoryType type = cudaMemoryTypeUnregistered;
  int device = 0;
  bool is_registered = false;  // the program has allocated it

  bool is_on_device() const { return type >= cudaMemoryTypeDevice; }
  bool holds(const void* start, std::size_t length) const;
};

// One rank's blocks.
class Memory {
 public:
  // Null for no bytes. Large blocks are folded if the run asks for that. Throws Error.
  void* allocate(std::size_t bytes, cudaMemoryType type, int device);
  void add_registered(void* start, std::size_t bytes, int device);

  // The block must start there.
  void remove(const void* start);

  // One of type "unregistered" if there is none. Folded blocks overlap, so it may be one of
  // several.
  Block block_at(const void* address, int likely_device) const;
  const Block* block_from(const void* start) const;

  std::size_t used_on(int device) const;
  void clear(int device);

  // An abandoned operation may still touch its buffers, so from now on none is given back.
  void keep_all() { keeps_all_ = true; }

 private:
  using Blocks = std::multimap<std::uintptr_t, Block>;

  Blocks::iterator give_back(Blocks::iterator entry);

  Blocks blocks_;
  std::map<int, std::size_t> used_;
  bool keeps_all_ = false;
};

}  // namespace tutti::cuda

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>

namespace tutti::openmp {

// Null if the size is 0 or there is no room. `free` gives it back.
inline void* allocate(std::size_t size, std::size_t alignment) {
  void* block = nullptr;
  alignment = std::max(alignment, alignof(std::max_align_t));
  return size > 0 && posix_memalign(&block, alignment, size) == 0 ? block : nullptr;
}

}  // namespace tutti::openmp

// The C library's allocator, with an eye on large blocks. A process that holds no fibers may bring
// an allocator of its own.

#include <malloc.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "os/folding.hpp"
#include "os/heap.hpp"
#include "os/real.hpp"

using namespace tutti::os;

namespace {

// Looking a function up may free memory, so these are known before anything has been allocated.
decltype(&::free) next_free() {
  return TUTTI_REAL(free);
}

decltype(&::realloc) next_realloc() {
  return TUTTI_REAL(realloc);
}

}  // namespace

// In the function that the program calls.
#define TUTTI_MUST_FOLD(size) must_fold(size, __builtin_return_address(0))

TUTTI_INTERPOSER void* malloc(std::size_t size) noexcept {
  if (TUTTI_MUST_FOLD(size)) return allocate_folded(size);
  if (heap_is_prepared) return allocate(size);
  next_free();
  next_realloc();
  return TUTTI_REAL(malloc)(size);
}

TUTTI_INTERPOSER void* calloc(std::size_t count, std::size_t size) noexcept {
  std::size_t bytes = 0;
  if (!__builtin_mul_overflow(count, size, &bytes) && TUTTI_MUST_FOLD(bytes))
    return allocate_folded(bytes);
  return heap_is_prepared ? allocate_zeroed(count, size) : TUTTI_REAL(calloc)(count, size);
}

TUTTI_INTERPOSER void free(void* block) noexcept {
  if (!may_be_special(block) || !release_special(block)) next_free()(block);
}

TUTTI_INTERPOSER void* realloc(void* block, std::size_t size) noexcept {
  const bool folds = tutti::is_folded(address_of(block)) || TUTTI_MUST_FOLD(size);
  const std::size_t kept = !folds && may_be_special(block) ? mapped_size(block) : 0;
  if (!folds && kept == 0) return next_realloc()(block, size);
  void* const moved = folds ? allocate_folded(size) : malloc(size);
  if (!moved) return nullptr;
  if (!folds) std::memcpy(moved, block, std::min(size, kept));
  free(block);
  return moved;
}

TUTTI_INTERPOSER void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  if (TUTTI_MUST_FOLD(size)) return allocate_folded(size, alignment);
  return TUTTI_REAL(aligned_alloc)(alignment, size);
}

TUTTI_INTERPOSER void* memalign(std::size_t alignment, std::size_t size) noexcept {
  if (TUTTI_MUST_FOLD(size)) return allocate_folded(size, alignment);
  return TUTTI_REAL(memalign)(alignment, size);
}

TUTTI_INTERPOSER int posix_memalign(void** block, std::size_t alignment,
                                    std::size_t size) noexcept {
  if (!TUTTI_MUST_FOLD(size)) return TUTTI_REAL(posix_memalign)(block, alignment, size);
  *block = allocate_folded(size, alignment);
  return *block ? 0 : ENOMEM;
}

// The C library's allocator, with an eye on large blocks. A process that holds no fibers may bring
// an allocator of its own.

#include <malloc.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "os/folding.hpp"
#include "os/heap.hpp"
#include "os/measuring/rank_memory.hpp"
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

void* noted(void* block, std::size_t size) {
  return RankMemory::note_allocation(block, size);
}

}  // namespace

// In the function that the program calls.
#define TUTTI_MUST_FOLD(size) must_fold(size, __builtin_return_address(0))

TUTTI_INTERPOSER void* malloc(std::size_t size) noexcept {
  if (TUTTI_MUST_FOLD(size)) return allocate_folded(size);
  if (heap_is_prepared) return noted(allocate(size), size);
  next_free();
  next_realloc();
  return noted(TUTTI_REAL(malloc)(size), size);
}

TUTTI_INTERPOSER void* calloc(std::size_t count, std::size_t size) noexcept {
  std::size_t bytes = 0;
  if (!__builtin_mul_overflow(count, size, &bytes) && TUTTI_MUST_FOLD(bytes))
    return allocate_folded(bytes);
  return noted(heap_is_prepared ? allocate_zeroed(count, size) : TUTTI_REAL(calloc)(count, size),
               bytes);
}

TUTTI_INTERPOSER void free(void* block) noexcept {
  if (may_be_special(block) && release_special(block)) return;
  RankMemory::note_release(block);
  next_free()(block);
}

TUTTI_INTERPOSER void* realloc(void* block, std::size_t size) noexcept {
  const bool folds = tutti::is_folded(address_of(block)) || TUTTI_MUST_FOLD(size);
  const std::size_t kept = !folds && may_be_special(block) ? mapped_size(block) : 0;
  if (!folds && kept == 0) {
    RankMemory::note_release(block);
    return noted(reviewed(next_realloc()(block, size)), size);
  }
  void* const moved = folds ? allocate_folded(size) : malloc(size);
  if (!moved) return nullptr;
  if (!folds) std::memcpy(moved, block, std::min(size, kept));
  free(block);
  return moved;
}

TUTTI_INTERPOSER void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  if (TUTTI_MUST_FOLD(size)) return allocate_folded(size, alignment);
  return noted(reviewed(TUTTI_REAL(aligned_alloc)(alignment, size)), size);
}

TUTTI_INTERPOSER void* memalign(std::size_t alignment, std::size_t size) noexcept {
  if (TUTTI_MUST_FOLD(size)) return allocate_folded(size, alignment);
  return noted(reviewed(TUTTI_REAL(memalign)(alignment, size)), size);
}

TUTTI_INTERPOSER int posix_memalign(void** block, std::size_t alignment,
                                    std::size_t size) noexcept {
  if (!TUTTI_MUST_FOLD(size)) {
    const int error = TUTTI_REAL(posix_memalign)(block, alignment, size);
    if (error == 0) noted(reviewed(*block), size);
    return error;
  }
  *block = allocate_folded(size, alignment);
  return *block ? 0 : ENOMEM;
}

// A watch would undo the protection that a program gives its own pages.
TUTTI_INTERPOSER int mprotect(void* start, std::size_t size, int access) noexcept {
  RankMemory::forget({address_of(start), size});
  return static_cast<int>(syscall(SYS_mprotect, start, size, access));
}

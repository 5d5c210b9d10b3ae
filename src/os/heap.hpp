#pragma once

#include <cstddef>

namespace tutti::os {

// Puts the C library's heap on huge pages, and stops it from giving memory back, because page
// faults would otherwise take most of the time of a run with large buffers.
void prepare_heap();
inline bool heap_is_prepared = false;

// A smaller one stays readable even after it has been freed.
inline constexpr int smallest_mapped_block = 32 << 20;

// malloc. It goes back to small pages if the program leaves most of what it allocates unused.
void* allocate(std::size_t size);

// calloc. A large block is cleared page by page as it is touched, as in a new process.
void* allocate_zeroed(std::size_t count, std::size_t size);

// Takes the fault of the heap's next huge page now. Otherwise the rank that happens to reach it
// would be timed for clearing the memory of many.
void fault_heap_ahead();

// For a thread that has time to spare. The second takes one more fault, if any is worth taking.
bool is_heap_short_of_pages();
bool fault_heap_far_ahead();

// For a block that the heap has given in another way. Gives it back.
void* reviewed(void* block);

}  // namespace tutti::os

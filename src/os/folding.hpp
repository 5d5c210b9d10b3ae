#pragma once

// Memory that costs almost nothing, because its content is given up. All give null if the address
// space is spent, and all blocks are given back by `free`.

#include <cstddef>
#include <span>
#include <string>

#include "base/folded.hpp"
#include "os/memory.hpp"

namespace tutti::os {

// Blocks may overlap, but those that follow each other do not.
void* allocate_folded(std::size_t size, std::size_t alignment = 1);

// Only the whole pages within `folded` are folded. These are offsets into the block.
void* allocate_partly_folded(std::size_t size, std::span<const Range> folded);

// Real memory, of which all who give the same name and size get the same block.
void* allocate_common(const std::string& name, std::size_t size);

// The program's allocations of at least this size are folded.
inline constinit std::size_t fold_from = ~std::size_t{0};

// Whether the code at `caller` is the program's. Tutti and the C library need what they allocate.
bool may_fold_for(void* caller);

inline bool must_fold(std::size_t size, void* caller) {
  return size >= fold_from && may_fold_for(caller);
}

// If not, the block is none of the above. It is quick.
inline bool may_be_special(const void* block) {
  return is_folded(address_of(block)) || (block && address_of(block) % page_size == 0);
}

// Ranks on several workers would fight over those pages.
bool has_folded_memory();

// False if the block is none of the above.
bool release_special(void* block);

// Whether the byte lies in any of the above.
bool is_in_special_block(std::uint64_t address);

// Of a block that is partly folded or common; 0 for any other.
std::size_t mapped_size(void* block);

}  // namespace tutti::os

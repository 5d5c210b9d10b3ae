#include "base/code/copies.hpp"

namespace tutti {
namespace {

// A list that is never freed, so that a signal handler can read it at any time.
struct CopiesEntry {
  Copies copies;
  const CopiesEntry* below;
};

constinit const CopiesEntry* highest_copies = nullptr;

}  // namespace

void add_copies(const Copies& copies) {
  highest_copies = new CopiesEntry{copies, highest_copies};
}

std::uint64_t address_in_running_copy(std::uint64_t original) {
  for (const CopiesEntry* entry = highest_copies; entry != nullptr; entry = entry->below) {
    if (original - entry->copies.original < entry->copies.size)
      return entry->copies.address_for(running_copy, original);
  }
  return original;
}

std::uint64_t original_of_copied(std::uint64_t address) {
  for (const CopiesEntry* entry = highest_copies; entry != nullptr; entry = entry->below) {
    const Copies& copies = entry->copies;
    if (address >= copies.first) return copies.original + (address - copies.first) % copies.stride;
  }
  return address;
}

}  // namespace tutti

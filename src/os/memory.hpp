#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tutti::os {

inline constexpr std::size_t cache_line_size = 64;
inline constexpr std::size_t page_size = 4096;
inline constexpr std::size_t huge_page_size = 2 << 20;

constexpr std::uint64_t round_down(std::uint64_t value, std::uint64_t unit) {
  return value / unit * unit;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return round_down(value + unit - 1, unit);
}

inline std::byte* at_address(std::uint64_t address) {
  return reinterpret_cast<std::byte*>(address);
}

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

// The address need not be aligned.
inline std::uint64_t word_at(std::uint64_t address) {
  std::uint64_t word = 0;
  std::memcpy(&word, at_address(address), sizeof word);
  return word;
}

inline void set_word(std::uint64_t address, std::uint64_t word) {
  std::memcpy(at_address(address), &word, sizeof word);
}

struct Range {
  std::uint64_t begin = 0;
  std::uint64_t size = 0;

  std::uint64_t end() const { return begin + size; }
  bool holds(std::uint64_t address) const { return address - begin < size; }

  Range pages() const {
    const std::uint64_t first = round_down(begin, page_size);
    return {first, round_up(end(), page_size) - first};
  }
};

bool is_zero_page(std::uint64_t address);

// The limit of `ulimit -v` or `ulimit -d`, whichever is lower.
std::uint64_t address_space_limit();

// Whether there is such a limit, and this thread's last failure was for lack of memory. Safe in a
// signal handler.
bool has_hit_address_space_limit();

// Says so, and ends the process with the status of bad input. Safe in a signal handler.
[[noreturn]] void exit_at_address_space_limit();

// Whether Linux is set to count even untouched pages against the memory that it has.
bool commits_all_mappings();

// What the machine and the control group had to spare when the run began.
std::uint64_t machine_memory();

// The bytes that this process may hope to use: that, or as much as its limits allow.
std::uint64_t available_memory();

// Throws InputError if that is too little for the ranks.
void require_memory(int ranks, std::uint64_t bytes_per_rank);

// Sees the end of the memory coming, where Linux would kill the process without a word.
class MemoryGauge {
 public:
  // Whether less is left than the process has grown since the last call, and less than a twentieth.
  bool is_running_out();

 private:
  std::uint64_t resident_ = 0;
};

// Maps zeroed pages, which cost nothing until they are touched. False if the place is taken or
// the address space is spent.
bool map_pages(std::uint64_t address, std::size_t size, bool executable = false);

// vm.max_map_count
std::uint64_t most_mappings();

// Of pages that hold no code.
void make_writable(Range range);

// For a range that is about to be written: one call is quicker than a fault for each page.
void populate(Range range);

// Moves pages without copying them, over whatever is at `to`. Nothing is left at `from`.
void move_pages(std::uint64_t from, std::uint64_t to, std::size_t size);

}  // namespace tutti::os

#include "api/mpi/window/hints.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace tutti::mpi {
namespace {

constexpr const char* alignment_hint = "mpi_minimum_memory_alignment";

constexpr std::pair<const char*, const char*> window_hint_defaults[] = {
    {"no_locks", "false"},
    {"accumulate_ordering", "rar,raw,war,waw"},
    {"accumulate_ops", "same_op_no_op"},
    {"mpi_accumulate_granularity", "0"},
    {"same_size", "false"},
    {"same_disp_unit", "false"},
    {"alloc_shared_noncontig", "false"},
    {alignment_hint, "64"},
};

}  // namespace

void keep_window_hints(Info& kept, const Info& given) {
  for (const auto& [key, usual] : window_hint_defaults) {
    if (const std::string* value = given.find(key)) kept.set(key, *value);
  }
}

Info window_hints_in_force(const Info& kept) {
  Info all;
  for (const auto& [key, usual] : window_hint_defaults) {
    all.set(key, usual);
  }
  all.update(kept);
  return all;
}

// A hint that makes no sense is ignored, as MPI asks.
std::uint64_t window_alignment(const Info& given) {
  constexpr std::uint64_t cache_line = 64;
  constexpr std::uint64_t largest = 1 << 30;
  const std::string* text = given.find(alignment_hint);
  const std::uint64_t wanted = text ? std::strtoull(text->c_str(), nullptr, 10) : 0;
  const bool sensible = std::has_single_bit(wanted) && wanted <= largest;
  return sensible ? std::max(wanted, cache_line) : cache_line;
}

}  // namespace tutti::mpi

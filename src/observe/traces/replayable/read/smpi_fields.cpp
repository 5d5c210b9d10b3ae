#include "observe/traces/replayable/read/smpi_fields.hpp"

#include <array>

#include "base/input_error.hpp"

namespace tutti::trace {
namespace {

// By SMPI's code for the type. They are the sizes that SMPI sends: its pairs include their padding,
// its COMPLEX32 has 16 bytes, and its INTEGER1 has 4.
constexpr std::array<std::uint8_t, 60> type_sizes{
    8, 4,  1, 2,  8,  4, 1,  8,  1, 1,  2,  4,  8,  8,  16, 4, 1,  1,  2, 4,
    8, 1,  2, 4,  8,  8, 16, 32, 8, 8,  8,  16, 16, 8,  8,  8, 16, 16, 4, 4,
    8, 16, 8, 16, 16, 4, 2,  4,  8, 16, 32, 1,  8,  16, 32, 0, 0,  1,  8, 8};

}  // namespace

std::vector<std::int64_t> SmpiFields::elements_of_each_rank(std::string_view what) {
  std::vector<std::int64_t> list;
  while (std::ssize(list) < ranks_) {
    if (empty()) throw InputError("a {} is needed for each of the {} ranks", what, ranks_);
    list.push_back(elements(what));
  }
  return list;
}

std::int64_t SmpiFields::type_bytes(bool has_elements) {
  if (empty()) return default_type_bytes_;
  const std::int64_t code = take_integer("type's code", -1, std::ssize(type_sizes) - 1);
  if (code >= 0) return type_sizes[code];
  if (!has_elements) return 0;
  throw InputError(
      "SMPI writes a derived type as -1, without its size; record the run with 'tutti run "
      "--trace', "
      "or give the count in bytes and the type's code as 6");
}

}  // namespace tutti::trace

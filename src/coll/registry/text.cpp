#include "coll/registry/text.hpp"

#include <limits>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::coll {
namespace {

struct ByteUnit {
  std::string_view name;
  std::int64_t bytes;
};

constexpr ByteUnit binary_units[] = {
    {"TiB", 1LL << 40}, {"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}};
constexpr ByteUnit decimal_units[] = {
    {"GB", 1'000'000'000}, {"MB", 1'000'000}, {"kB", 1'000}, {"B", 1}, {"", 1}};

std::optional<std::int64_t> bytes_in(std::string_view unit) {
  for (const ByteUnit& known : binary_units) {
    if (known.name == unit) return known.bytes;
  }
  for (const ByteUnit& known : decimal_units) {
    if (known.name == unit) return known.bytes;
  }
  return {};
}

}  // namespace

std::optional<std::int64_t> parse_natural(std::string_view text) {
  const std::optional<std::uint64_t> number = parse_whole_number(text);
  if (!number || !std::in_range<std::int64_t>(*number)) return {};
  return static_cast<std::int64_t>(*number);
}

std::int64_t parse_bytes(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = parse_natural(text.substr(0, digits));
  const auto unit = bytes_in(trim(text.substr(digits)));
  if (!number || !unit || *number > std::numeric_limits<std::int64_t>::max() / *unit) {
    throw InputError(
        "'{}' is not a size; give a whole number below 2^63, bare or with B, KiB, MiB, GiB, TiB, "
        "kB, MB or GB",
        text);
  }
  return *number * *unit;
}

std::string format_bytes(std::int64_t bytes) {
  for (const ByteUnit& unit : binary_units) {
    if (bytes > 0 && bytes % unit.bytes == 0)
      return fmt::format("{}{}", bytes / unit.bytes, unit.name);
  }
  return std::to_string(bytes);
}

}  // namespace tutti::coll

#include "observe/traces/replayable/read/words.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::trace {
namespace {

constexpr auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };

template <class Number>
std::optional<Number> as_number(std::string_view word) {
  Number number = 0;
  const char* end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

}  // namespace

Words::Words(std::string_view line) : rest_(line) {
  while (rest_.ends_with('\r'))
    rest_.remove_suffix(1);
  if (rest_.find('\0') != std::string_view::npos)
    throw InputError("this is not plain text; save it as UTF-8, not as UTF-16 or compressed");
  if (rest_.find('\r') != std::string_view::npos)
    throw InputError("lines end in a carriage return alone; save the file with line feeds");
  skip_blanks();
}

void Words::skip_blanks() {
  rest_.remove_prefix(std::ranges::find_if_not(rest_, is_blank) - rest_.begin());
  if (rest_.starts_with('#')) rest_ = {};
}

std::size_t Words::count() const {
  std::size_t count = 0;
  for (Words copy = *this; !copy.empty(); copy.take(""))
    ++count;
  return count;
}

std::string_view Words::take(std::string_view what) {
  if (empty()) throw InputError("the {} is missing", what);
  const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_blank));
  rest_.remove_prefix(word.size());
  skip_blanks();
  return word;
}

std::int64_t Words::take_integer(std::string_view what, std::int64_t least, std::int64_t most) {
  return to_integer(take(what), what, least, most);
}

double Words::take_amount(std::string_view what) {
  const std::string_view word = take(what);
  const std::optional<double> amount = as_number<double>(word);
  if (amount && *amount >= 0 && std::isfinite(*amount)) return *amount;
  throw InputError("the {} is {}; it must be a number from 0 up, such as 1500 or 1.5e3", what,
                   quote(word));
}

std::string_view Words::take_quoted(std::string_view what) {
  if (empty()) return {};
  const std::size_t end = rest_.rfind('"');
  if (!rest_.starts_with('"') || end == 0)
    throw InputError("the {} is {}; it must stand between double quotes", what, quote(rest_));
  const std::string_view text = rest_.substr(1, end - 1);
  rest_.remove_prefix(end + 1);
  skip_blanks();
  return text;
}

void Words::expect_end() const {
  if (!empty()) throw InputError("{} is more than this line can have", quote(rest_));
}

std::int64_t to_integer(std::string_view word, std::string_view what, std::int64_t least,
                        std::int64_t most) {
  std::optional<std::int64_t> integer = as_number<std::int64_t>(word);
  if (!integer) {
    const double real = as_number<double>(word).value_or(0.5);
    if (real == std::floor(real) && std::abs(real) <= max_bytes) integer = std::llround(real);
  }
  if (integer && *integer >= least && *integer <= most) return *integer;
  throw InputError("the {} is {}; it must be a whole number from {} to {}", what, quote(word),
                   least, most);
}

}  // namespace tutti::trace

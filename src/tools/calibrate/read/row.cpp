#include "tools/calibrate/read/row.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace tutti::calibrate {
namespace {

bool holds_digit(std::string_view text) {
  return text.find_first_of("0123456789") != std::string_view::npos;
}

bool is_figure(std::string_view word) {
  return holds_digit(word) && word.find_first_not_of("0123456789.,eE+-") == std::string_view::npos;
}

}  // namespace

Row::Row(std::string_view text, std::string place)
    : line_(text), text_(trim(text)), place_(std::move(place)), words_(words(text)) {}

bool Row::has_digits() const {
  return holds_digit(text_);
}

// A job's message may start with a number too, but goes on in words.
bool Row::is_of_figures() const {
  if (size() >= 2 && parse_number(words_[0]) && is_figure(words_[1])) return true;
  const std::vector<std::string_view> cells = split_at_any(text_, " \t;\"|");
  return cells.size() >= 2 && std::ranges::all_of(cells, is_figure);
}

double Row::number(std::size_t column, double least, double most) const {
  const std::optional<double> value = parse_number(words_[column]);
  if (!value || *value < least || *value > most) {
    refuse(fmt::format("{} must be a number from {} to {}, with a decimal point",
                       quote(words_[column]), least, most));
  }
  return *value;
}

std::int64_t Row::whole_number(std::size_t column, double least, double most) const {
  const std::optional<double> value = parse_number(words_[column]);
  if (!value || *value < least || *value > most || *value != std::floor(*value)) {
    refuse(fmt::format("{} must be a whole number from {} to {}, with blanks around it",
                       quote(words_[column]), least, most));
  }
  return std::llround(*value);
}

std::string with_plain_blanks(std::string_view text) {
  constexpr std::string_view blanks[] = {"\u00A0", "\u2002", "\u2003", "\u2007",
                                         "\u2009", "\u202F", "\u3000", "\uFEFF"};
  std::string plain;
  while (!text.empty()) {
    const auto blank =
        std::ranges::find_if(blanks, [&](auto one) { return text.starts_with(one); });
    const bool is_blank = blank != std::end(blanks);
    plain += is_blank ? ' ' : text.front();
    text.remove_prefix(is_blank ? blank->size() : 1);
  }
  return plain;
}

}  // namespace tutti::calibrate

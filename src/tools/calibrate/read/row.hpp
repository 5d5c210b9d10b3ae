#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.hpp"

namespace tutti::calibrate {

// One line of a file of measurements, in words. All its errors name the line.
class Row {
 public:
  Row(std::string_view text, std::string place);

  std::string_view line() const { return line_; }  // with the blanks at its ends
  std::string_view text() const { return text_; }
  const std::string& place() const { return place_; }
  std::size_t size() const { return words_.size(); }
  std::string_view operator[](std::size_t column) const { return words_[column]; }

  bool says(std::string_view part) const { return text_.find(part) != std::string_view::npos; }
  bool has_digits() const;

  // Whether it is meant as a row of a table, even if its numbers are badly written.
  bool is_of_figures() const;

  double number(std::size_t column, double least, double most) const;
  double positive(std::size_t column) const { return number(column, 1e-12, 1e12); }
  std::int64_t whole_number(std::size_t column, double least, double most) const;

  [[noreturn]] void refuse(std::string_view reason) const {
    throw InputError("{}: {}", place_, reason);
  }

 private:
  std::string_view line_;
  std::string_view text_;
  std::string place_;
  std::vector<std::string_view> words_;
};

// Text that was pasted or joined together has other blanks than the space, and looks the same.
std::string with_plain_blanks(std::string_view text);

}  // namespace tutti::calibrate

#pragma once

// Lists of integers as one word, in which runs are short: "7,0-12/4,5x3" is 7 0 4 8 12 5 5 5.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tutti::trace {

// A negative number is written "none", and read as -1.
std::string write_list(std::span<const std::int64_t> numbers);

// Throws InputError, also if a number is above `most` or there are more than `longest`.
std::vector<std::int64_t> read_list(std::string_view word, std::string_view what, std::int64_t most,
                                    std::size_t longest, bool may_have_none = false);

}  // namespace tutti::trace

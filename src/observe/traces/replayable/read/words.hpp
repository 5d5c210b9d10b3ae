#pragma once

// The words and numbers of one line. All throw InputError, and their caller adds the place.

#include <cstdint>
#include <string_view>

namespace tutti::trace {

// No message or collective's buffer is larger, so sums of sizes cannot overflow.
inline constexpr std::int64_t max_bytes = std::int64_t{1} << 50;

inline constexpr std::int64_t max_int = 0x7FFF'FFFF;

// They end at a word that starts with '#'.
class Words {
 public:
  explicit Words(std::string_view line);

  bool empty() const { return rest_.empty(); }
  std::size_t count() const;
  std::string_view rest() const { return rest_; }

  // `what` is the field's name in messages.
  std::string_view take(std::string_view what);
  std::int64_t take_integer(std::string_view what, std::int64_t least, std::int64_t most);
  double take_amount(std::string_view what);

  // All that is left, which stands between double quotes; empty if nothing is left.
  std::string_view take_quoted(std::string_view what);

  void expect_end() const;

 private:
  void skip_blanks();

  std::string_view rest_;
};

// It may be written like 1e6.
std::int64_t to_integer(std::string_view word, std::string_view what, std::int64_t least,
                        std::int64_t most);

}  // namespace tutti::trace

#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "observe/traces/replayable/read/words.hpp"

namespace tutti::trace {

// The words KEY=VALUE and the plain flags of a line, in any order. Each is taken once. All throw
// InputError.
class Fields {
 public:
  explicit Fields(Words words);

  std::optional<std::string_view> text(std::string_view key);
  bool flag(std::string_view key);

  // Without a default, it is required.
  std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most,
                       std::optional<std::int64_t> by_default = std::nullopt);

  // Refuses those that were not taken.
  void expect_end() const;

 private:
  static constexpr std::size_t most_fields = 24;

  std::array<std::string_view, most_fields> words_;
  std::size_t size_ = 0;
  std::array<std::string_view, most_fields> asked_;
  std::size_t asked_size_ = 0;
};

}  // namespace tutti::trace

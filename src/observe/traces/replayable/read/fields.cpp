#include "observe/traces/replayable/read/fields.hpp"

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::trace {

Fields::Fields(Words words) {
  while (!words.empty() && size_ < most_fields)
    words_[size_++] = words.take("field");
  words.expect_end();
}

std::optional<std::string_view> Fields::text(std::string_view key) {
  asked_.at(asked_size_++) = key;
  for (std::size_t index = 0; index < size_; ++index) {
    const std::string_view word = words_[index];
    if (word.size() <= key.size() || word[key.size()] != '=' || !word.starts_with(key)) continue;
    words_[index] = words_[--size_];
    return word.substr(key.size() + 1);
  }
  return std::nullopt;
}

bool Fields::flag(std::string_view key) {
  asked_.at(asked_size_++) = key;
  for (std::size_t index = 0; index < size_; ++index) {
    if (words_[index] != key) continue;
    words_[index] = words_[--size_];
    return true;
  }
  return false;
}

std::int64_t Fields::integer(std::string_view key, std::int64_t least, std::int64_t most,
                             std::optional<std::int64_t> by_default) {
  if (const std::optional<std::string_view> value = text(key))
    return to_integer(*value, key, least, most);
  if (!by_default) throw InputError("the field '{}=' is missing", key);
  return *by_default;
}

void Fields::expect_end() const {
  if (size_ == 0) return;
  const std::string_view key = words_[0].substr(0, std::min<std::size_t>(words_[0].find('='), 64));
  throw InputError("the field {} is unknown, repeated or malformed; {}", quote(words_[0]),
                   offer_choices(key, {asked_.begin(), asked_.begin() + asked_size_}));
}

}  // namespace tutti::trace

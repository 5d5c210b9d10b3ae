#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tutti {

// Something that the user gave to Tutti is wrong. It ends the command with status 2, so the
// message names the place, the value and what would be right.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The choice that `given` is most likely a slip for, or null.
const std::string* near_miss(std::string_view given, const std::vector<std::string>& choices);

// The end of a message about an unknown name: "did you mean 'b'? Choose from: a, b, c".
std::string offer_choices(std::string_view given, const std::vector<std::string>& choices);

}  // namespace tutti

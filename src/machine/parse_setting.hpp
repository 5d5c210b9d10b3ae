#pragma once

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "machine/setting.hpp"

namespace tutti::machine {

[[noreturn]] inline void refuse_setting(const Setting& setting, std::string_view reason) {
  throw InputError("{}: {}={}: {}", setting.place, setting.key, quote(setting.value), reason);
}

// Passes the value to a parser, and adds the place to the InputError that it throws.
auto parse_setting(const Setting& setting, auto parser) {
  try {
    return parser(setting.value);
  } catch (const InputError& error) {
    refuse_setting(setting, error.what());
  }
}

}  // namespace tutti::machine

#pragma once

#include <functional>
#include <string>

#include "cli/shared_options.hpp"
#include "platform/quantity.hpp"
#include "support/input_error.hpp"

namespace tutti::cli {

// An option that takes a length of time, in seconds or with a unit.
inline void add_time_option(CLI::App& command, const std::string& name,
                            const std::string& description,
                            const std::function<void(double seconds)>& set) {
  const auto parse = [name, set](const std::string& text) {
    try {
      set(platform::parse_duration(text));
    } catch (const InputError& error) {
      throw InputError("{} '{}': {}", name, text, error.what());
    }
  };
  command.add_option_function<std::string>(name, parse, description)->type_name("TIME");
}

}  // namespace tutti::cli

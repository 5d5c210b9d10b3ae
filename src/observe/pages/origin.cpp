#include "observe/pages/origin.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "base/shell.hpp"

namespace tutti::pages {

Origin origin_of(const std::vector<std::string>& words) {
  // The launchers that stand in for others take options from these.
  std::string settings;
  const bool is_stand_in = !words.empty() && !words.front().ends_with("tutti");
  for (const char* const name : {"TUTTI_PLATFORM", "TUTTI_OPTIONS"}) {
    if (const char* const value = std::getenv(name); value && is_stand_in)
      settings += fmt::format("{}={} ", name, shell_word(value));
  }
  std::error_code unknown;
  return {settings + shell_command(words), std::filesystem::current_path(unknown)};
}

}  // namespace tutti::pages

#include "base/code/source_place.hpp"

#include <fmt/core.h>

#include <string_view>

namespace tutti {
namespace {

std::string_view without_folder(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

}  // namespace

std::string to_text(const SourcePlace& place) {
  if (place.module.empty()) return {};
  const std::string where =
      place.line > 0 ? fmt::format("{}:{}", without_folder(place.file), place.line)
                     : fmt::format("{}+{:#x}", without_folder(place.module), place.offset);
  constexpr std::size_t longest_name = 60;
  if (place.function.size() > longest_name)
    return fmt::format("{}... ({})", place.function.substr(0, longest_name), where);
  return place.function.empty() ? where : fmt::format("{} ({})", place.function, where);
}

}  // namespace tutti

#include "os/name_list.hpp"

#include <algorithm>

namespace tutti::os {

bool is_listed(std::string_view list, std::string_view name) {
  if (name.empty()) return false;
  const auto is_blank = [&](std::size_t at) { return at >= list.size() || list[at] <= ' '; };
  for (std::size_t at = list.find(name[0]); at < list.size(); at = list.find(name[0], at + 1)) {
    if (at > 0 && !is_blank(at - 1)) continue;
    const std::string_view rest = list.substr(at);
    const auto [in_name, in_rest] = std::ranges::mismatch(name, rest);
    if (in_rest != rest.end() && *in_rest == '*') return true;
    if (in_name == name.end() && is_blank(at + name.size())) return true;
  }
  return false;
}

}  // namespace tutti::os

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coll/language/buffer.hpp"

namespace tutti::tools {

// More would not be legible.
inline constexpr int most_drawn_ranks = 32;
inline constexpr coll::Count most_drawn_bytes = 4 << 10;

struct Drawing {
  int ranks = 8;
  int ranks_per_host = 1;
  std::optional<coll::Count> bytes;
};

// A page that draws one algorithm's schedules step by step. It is named as
// COLLECTIVE=NAME[,KEY=VALUE...]. Throws InputError.
std::string steps_page(const std::string& name, const std::vector<std::string>& plugins,
                       const Drawing& drawing);

}  // namespace tutti::tools

#include "tools/tune/family.hpp"

#include <algorithm>

#include "base/units.hpp"

namespace tutti::tools::tune {

std::string Family::text() const {
  std::string text = name;
  for (const Knob& knob : knobs) {
    const std::string& value = knob.settings[knob.at].value;
    if (value != knob.usual) text.append(",").append(knob.key).append("=").append(value);
  }
  return text;
}

bool Family::suits(coll::Count bytes) const {
  return std::ranges::all_of(knobs,
                             [&](const Knob& knob) { return knob.settings[knob.at].suits(bytes); });
}

Knob knob(std::string key, const std::vector<std::string>& values, std::string usual) {
  Knob made{.key = std::move(key), .usual = std::move(usual)};
  for (const std::string& value : values) {
    if (value == made.usual) made.at = made.settings.size();
    made.settings.push_back({value});
  }
  return made;
}

Knob number_knob(std::string key, const std::vector<int>& values, int ranks, std::string usual) {
  std::vector<std::string> texts;
  for (const int value : values) {
    texts.push_back(std::to_string(value));
    if (value >= ranks) break;
  }
  return knob(std::move(key), texts, std::move(usual));
}

Knob segment_knob(std::string usual, int blocks) {
  constexpr coll::Count largest = 16 << 20;
  constexpr coll::Count smallest = 1 << 10;
  constexpr coll::Count most_segments = 256;
  Knob made{.key = "segment", .settings = {{"0"}}, .usual = std::move(usual)};
  for (coll::Count bytes = largest; bytes >= smallest; bytes /= 2)
    made.settings.push_back({format_bytes(bytes), bytes * blocks + 1, bytes * most_segments});
  return made;
}

}  // namespace tutti::tools::tune

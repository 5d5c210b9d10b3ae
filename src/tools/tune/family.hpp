#pragma once

#include <string>
#include <vector>

#include "coll/language/buffer.hpp"

namespace tutti::tools::tune {

// A parameter, and the values to try for it. Neighbours in the list behave alike.
struct Knob {
  struct Setting {
    std::string value;
    coll::Count from = 0;  // the sizes of call at which it is worth trying
    coll::Count to = 0;    // 0 for no end

    bool suits(coll::Count bytes) const { return bytes >= from && (to == 0 || bytes <= to); }
  };

  std::string key;
  std::vector<Setting> settings;
  std::string usual;   // the value that need not be written
  std::size_t at = 0;  // the best setting so far
};

// An algorithm with all its settings.
struct Family {
  std::string name;
  std::vector<Knob> knobs;

  // With the knobs as they stand: "knomial,k=8".
  std::string text() const;
  bool suits(coll::Count bytes) const;
};

// It starts at `usual`, or else at the first value.
Knob knob(std::string key, const std::vector<std::string>& values, std::string usual = "");

// Those of the ascending `values` that make a difference on so many ranks.
Knob number_knob(std::string key, const std::vector<int>& values, int ranks,
                 std::string usual = "");

// From no cutting to the smallest segments. The algorithm first divides its data into `blocks`.
Knob segment_knob(std::string usual = "0", int blocks = 1);

}  // namespace tutti::tools::tune

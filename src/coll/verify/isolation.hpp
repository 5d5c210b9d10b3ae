#pragma once

// An algorithm is anybody's code, and may crash, hang or fill the memory.

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "coll/verify/verifier.hpp"

namespace tutti::coll::verify {

// What a process leaves of its work, however it ends.
struct Record {
  using Text = std::array<char, 2048>;

  // Says what it is about to try.
  void note(std::string_view text);

  std::atomic<std::uint64_t> pulse = 0;  // changes as long as the work goes on
  std::uint64_t proved = 0;
  std::optional<Count> cut_short;
  Text trying{};
  Text problem{};
  bool finished = false;
};

using Work = std::function<void(std::size_t index, Record& record)>;

// Does the work for each index below `count` in a process of its own, on all cores. An exception,
// an untimely end and a broken limit are faults.
std::vector<Finding> isolate(std::size_t count, const Work& work, Limits limits);

}  // namespace tutti::coll::verify

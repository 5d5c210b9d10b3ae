#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace tutti::os {

// Those that are passed in registers, in their order.
using CallArguments = std::array<std::uint64_t, 6>;

// Something that only a process of its own can give a rank.
//
// An executable mostly calls what it imports, so it gets processes. A library imports much that no
// program uses, so it costs the run its fibers only when the call comes.
struct Need {
  enum class Call {
    stops,       // the run cannot go on
    stops_auto,  // unless the user has asked for fibers
    passes,      // it acts on the whole run, which changes no result
  };

  std::string_view names;
  std::string_view what;
  Call call = Call::stops;
  bool (*when)(const CallArguments&) = nullptr;  // null if any call has the need
  bool is_likely = true;                         // of an executable that imports it
};

std::span<const Need> needs();

}  // namespace tutti::os

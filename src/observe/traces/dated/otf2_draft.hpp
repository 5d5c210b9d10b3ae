#pragma once

// The file from which the program tutti-otf2 makes an archive. It holds the records in the order of
// time; then each rank's host and each region's name, all ended by a zero; then the footer.

#include <cstdint>
#include <string_view>

#include "observe/traces/dated/event.hpp"

namespace tutti::observe::otf2 {

struct Record {
  sim::Time time = 0;
  std::uint64_t bytes = 0;
  kernel::Rank rank = 0;
  Event::Kind kind = Event::begin;
  std::uint32_t subject = 0;  // a region, or a message's communicator; both count from 0
  kernel::Rank peer = 0;
  std::int32_t tag = 0;
  kernel::RequestId request{};
};

struct Footer {
  static constexpr std::uint32_t current_version = 2;

  std::uint64_t records = 0;
  sim::Time end = 0;
  kernel::Rank ranks = 0;
  std::uint32_t regions = 0;  // the name of each follows a digit, which is its State::Kind
  std::uint32_t communicators = 0;
  std::uint32_t version = current_version;
};

// All that the program prints if it succeeds. Else it prints the cause.
inline constexpr std::string_view success = "written";

}  // namespace tutti::observe::otf2

#pragma once

#include <cstdint>
#include <vector>

namespace tutti::machine {

using HostId = std::uint32_t;  // below host_count()
using LinkId = std::uint32_t;  // below link_count(); each direction of a duplex cable has its own

inline constexpr HostId max_hosts = HostId{1} << 24;

enum class Sharing : std::uint8_t {
  shared,    // the flows on the link add up to at most its bandwidth
  fat_pipe,  // each flow may have the whole bandwidth
};

struct Link {
  LinkId id;
  Sharing sharing;
  double bandwidth;  // bytes per second
  double latency;    // seconds
};

using Route = std::vector<Link>;

// A host, by its id, or a switch. The switches of one level are numbered in the order of their
// hosts.
using Junction = std::uint64_t;

constexpr Junction switch_numbered(std::uint64_t number) {
  return max_hosts + number;
}
constexpr bool is_host(Junction junction) {
  return junction < max_hosts;
}

// What a link joins. A backbone or a limiter lies within one junction, which is both its ends.
struct Ends {
  Junction from;
  Junction to;
};

}  // namespace tutti::machine

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "machine/topologies/common/links.hpp"

namespace tutti::machine {

// Sets of equal size, with a cable between any two members of a set.
//
// With detours, a message also goes by way of each other member, as a fluid. A detour takes two
// cables, so if every member sends to one other, each pair gets its own cable and half of one for
// each third member. That is the bandwidth of the pair's link. Each member also has a fan: one link
// that stands for all its cables. The fans hold uniform traffic to what the direct cables carry.
class Cliques {
 public:
  struct Shape {
    std::uint64_t sets;
    std::uint64_t members;
    std::uint32_t width;  // parallel cables between two members
    bool detours = false;
  };

  Cliques(const Shape& shape, const Wiring& wiring, LinkNumbering& numbering)
      : members_(shape.members),
        cables_in_set_(pairs(shape.members)),
        first_fan_(shape.sets * pairs(shape.members)),
        detours_(shape.detours && shape.members > 1),
        cables_(numbering.cables(cable_count(shape.sets), wiring, shape.width)) {}

  void cross(std::uint32_t set, std::uint32_t from, std::uint32_t to, Route& links) const {
    const std::uint32_t cable = pairs(std::max(from, to)) + std::min(from, to);
    const Direction direction = from < to ? Direction::forward : Direction::backward;
    if (detours_) cross_fan(set, from, Direction::forward, links).latency = 0;
    cables_.cross(set * cables_in_set_ + cable, direction, links);
    if (!detours_) return;
    links.back().bandwidth *= members_ / 2.0;
    cross_fan(set, to, Direction::backward, links).latency = 0;
  }

  // One hop over all of a member's cables at once. It needs detours.
  void fan_out(std::uint32_t set, std::uint32_t member, Route& links) const {
    cross_fan(set, member, Direction::forward, links);
  }

  // `junction_of` takes a set, a member of it, and the member at the cable's other end. A fan lies
  // within its member.
  std::optional<Ends> ends(LinkId link, const auto& junction_of) const {
    return cables_.ends(link, [&](std::uint32_t cable) {
      if (cable >= first_fan_) {
        const std::uint32_t member = (cable - first_fan_) % members_;
        const Junction junction = junction_of((cable - first_fan_) / members_, member, member);
        return Ends{junction, junction};
      }
      const std::uint32_t set = cable / cables_in_set_;
      const std::uint32_t pair = cable % cables_in_set_;
      const auto higher = static_cast<std::uint32_t>((1 + std::sqrt(1 + 8.0 * pair)) / 2);
      const std::uint32_t lower = pair - pairs(higher);
      return Ends{junction_of(set, lower, higher), junction_of(set, higher, lower)};
    });
  }

 private:
  static std::uint64_t pairs(std::uint64_t members) { return members * (members - 1) / 2; }

  // Past max_links it need only be too many, and must not overflow.
  std::uint64_t cable_count(std::uint64_t sets) const {
    return sets *
           std::min<std::uint64_t>(pairs(members_) + (detours_ ? members_ : 0), max_links + 1);
  }

  Link& cross_fan(std::uint32_t set, std::uint32_t member, Direction direction,
                  Route& links) const {
    cables_.cross(first_fan_ + set * members_ + member, direction, links);
    links.back().bandwidth *= members_ - 1;
    return links.back();
  }

  std::uint32_t members_;
  std::uint32_t cables_in_set_;
  std::uint32_t first_fan_;
  bool detours_;
  Cables cables_;
};

}  // namespace tutti::machine

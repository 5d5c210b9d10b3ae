#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "machine/link.hpp"

// A cluster's links come in a few families of identical ones, each with a range of ids.
namespace tutti::machine {

inline constexpr LinkId max_links = LinkId{1} << 30;

struct LinkSpec {
  double bandwidth;
  double latency;
  Sharing sharing = Sharing::shared;
};

struct Wiring {
  LinkSpec cable;
  bool duplex = true;             // whether the two directions of a cable are separate links
  std::optional<double> limiter;  // bandwidth of all traffic through one host or switch
};

enum class Direction : std::uint8_t { forward, backward };

class LinkFamily {
 public:
  LinkFamily(LinkId first, const LinkSpec& spec, LinkId count = 1)
      : first_(first), count_(count), spec_(spec) {}

  Link link(std::uint32_t index) const {
    return {first_ + index, spec_.sharing, spec_.bandwidth, spec_.latency};
  }

  void cross(std::uint32_t index, Route& links) const { links.push_back(link(index)); }

  std::optional<std::uint32_t> index_of(LinkId id) const {
    if (id < first_ || id - first_ >= count_) return std::nullopt;
    return id - first_;
  }

 private:
  LinkId first_;
  LinkId count_;
  LinkSpec spec_;
};

class Cables {
 public:
  Cables(LinkFamily links, bool duplex) : links_(links), duplex_(duplex) {}

  void cross(std::uint32_t cable, Direction direction, Route& links) const {
    links_.cross(duplex_ ? 2 * cable + static_cast<std::uint32_t>(direction) : cable, links);
  }

  bool duplex() const { return duplex_; }

  // If the link is one of these. `forward_ends` takes the number of a cable.
  std::optional<Ends> ends(LinkId link, const auto& forward_ends) const {
    const std::optional<std::uint32_t> index = links_.index_of(link);
    if (!index) return std::nullopt;
    const Ends forward = forward_ends(duplex_ ? *index / 2 : *index);
    return duplex_ && *index % 2 == 1 ? Ends{forward.to, forward.from} : forward;
  }

 private:
  LinkFamily links_;
  bool duplex_;
};

// One link for each host or switch, which all its traffic crosses; or none at all.
class Limiters {
 public:
  Limiters() = default;
  explicit Limiters(LinkFamily links) : links_(links) {}

  void cross(std::uint32_t node, Route& links) const {
    if (links_) links_->cross(node, links);
  }

  // If the link is one of these, which limit the junctions from `first` on.
  std::optional<Ends> ends(LinkId link, Junction first) const {
    const std::optional<std::uint32_t> node = links_ ? links_->index_of(link) : std::nullopt;
    if (!node) return std::nullopt;
    return Ends{first + *node, first + *node};
  }

 private:
  std::optional<LinkFamily> links_;
};

enum class LinkRole : std::uint8_t { cable, duplex_cable, limiter, loopback, backbone };

struct LinkRange {
  LinkFamily family;
  LinkId end;
  LinkRole role;
};

// Gives each family its ids. Throws InputError past max_links.
class LinkNumbering {
 public:
  LinkFamily links(std::uint64_t count, const LinkSpec& spec, LinkRole role = LinkRole::cable);
  // Each cable or limiter stands for `width` parallel ones, and has their bandwidth.
  Cables cables(std::uint64_t count, const Wiring& wiring, std::uint32_t width = 1);
  Limiters limiters(std::uint64_t count, const Wiring& wiring, std::uint32_t width = 1);

  // Those that were given out since the last call.
  std::vector<LinkRange> take_ranges() { return std::exchange(ranges_, {}); }

 private:
  LinkId count_ = 0;
  std::vector<LinkRange> ranges_;
};

}  // namespace tutti::machine

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "api/mpi/job.hpp"
#include "api/mpi/misuse/footprint.hpp"

namespace tutti::mpi {

struct Use {
  bool writes = false;
  bool is_atomic = false;

  bool conflicts_with(Use other) const {
    return (writes || other.writes) && !(is_atomic && other.is_atomic);
  }
  auto operator<=>(const Use&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Claim {
  Interval bytes;
  Use use;
  Culprit call;
};

// The bytes that unfinished operations use, in a rank's memory, a window or a file.
class Claims {
 public:
  // Claims that end together have the same one.
  using Holder = std::uint64_t;

  void add(Holder holder, const Footprint& footprint, Use use, const Culprit& call);
  void release(Holder holder);
  void clear();

  // One that forbids this use, cut down to the bytes in question.
  std::optional<Claim> conflict(const Footprint& footprint, Use use) const;

  std::vector<Claim> all() const;

 private:
  // By begin, end and holder. The claims on one shelf have one use and about one size, so a search
  // skips those that cannot conflict and knows how far back to look.
  using Shelf = std::map<std::tuple<std::uint64_t, std::uint64_t, Holder>, Culprit>;

  std::map<std::pair<Use, std::uint64_t>, Shelf> shelves_;  // by use and greatest size
  std::unordered_map<Holder, std::vector<std::pair<Shelf*, Shelf::iterator>>> held_;
};

}  // namespace tutti::mpi

#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "drivers/program/estimate/experience.hpp"

namespace tutti::drivers {

struct Forecast {
  float seconds = 0;    // on this machine
  float streaming = 0;  // the part of them that is spent waiting for memory
};

// Says how long a burst will be before it runs, from those that have begun at the same point of the
// program: the rank's own if it has been there, and otherwise those of the other ranks.
class Forecasts {
 public:
  // A shorter one costs about as much to hand to a worker as to run.
  static constexpr float shortest_long = 10e-6F;

  explicit Forecasts(int ranks) : ranks_(ranks) {}

  // For each burst of a rank, in turn. `site` tells apart where they begin.
  Forecast begin(int rank, std::uint64_t site, Experience::Origin& origin);
  void end(int rank, Forecast found, Experience::Origin& origin);

 private:
  struct Entry {
    float latest = 0;
    Forecast forecast;
  };
  using Table = ForgetfulTable<Entry, 1 << 17>;

  // One site may lead to a long burst only at the end of a loop, or in one phase of a time step.
  struct Rank {
    std::uint64_t site = 0;
    std::uint64_t last_long = 0;  // its site
    std::uint64_t since_long = 0;
  };

  // From the most telling to the least.
  std::array<std::uint64_t, 3> keys_of(int rank) const;

  std::vector<Rank> ranks_;
  std::unique_ptr<Table, decltype(&std::free)> table_{
      static_cast<Table*>(std::calloc(1, sizeof(Table))), std::free};
};

}  // namespace tutti::drivers

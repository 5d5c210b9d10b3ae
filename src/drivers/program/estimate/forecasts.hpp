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
  explicit Forecasts(int ranks) : ranks_(ranks) {}

  // Whether a burst that reads so long is worth handing to a worker. With many ranks, the main thread
  // has other work while it is on its way.
  bool is_long(float seconds) const { return seconds >= (ranks_.size() < 64 ? 10e-6F : 2e-6F); }

  // For each burst of a rank, in turn. `site` tells apart where they begin. Only long ones have a
  // forecast.
  Forecast begin(int rank, std::uint64_t site, Experience::Origin& origin);
  void end(int rank, bool is_long, Forecast found, Experience::Origin& origin);

 private:
  struct Entry {
    bool is_known = false;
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

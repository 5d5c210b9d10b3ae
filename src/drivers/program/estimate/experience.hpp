#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "drivers/program/estimate/burst_times.hpp"
#include "drivers/program/estimate/burst_traffic.hpp"
#include "drivers/program/estimate/crowding.hpp"

namespace tutti::drivers {

// Makes one key of two.
inline std::uint64_t joined(std::uint64_t one, std::uint64_t other) {
  return one * 0x2545'f491'4f6c'dd1d + other;
}

// A hash table of fixed size. When it is crowded, a new entry takes an old one's place.
template <class T, std::size_t size>
class ForgetfulTable {
 public:
  T& operator[](std::uint64_t key) {
    key = mixed(key);
    const std::size_t place = place_of(key);
    const std::uint64_t old = std::exchange(keys_[place], key);
    if (old != key && old != 0) entries_[place] = {};
    return entries_[place];
  }

  const T* find(std::uint64_t key) const {
    const std::size_t place = place_of(mixed(key));
    return keys_[place] == mixed(key) ? &entries_[place] : nullptr;
  }

  std::size_t index_of(const T& entry) const { return &entry - entries_.data(); }

 private:
  static std::uint64_t mixed(std::uint64_t key) { return key * 0x9e37'79b9'7f4a'7c15 | 1; }

  std::size_t place_of(std::uint64_t key) const {
    constexpr std::size_t reach = 8;
    const std::size_t home = (key >> 40) % (size - reach);
    for (std::size_t place = home; place < home + reach; ++place) {
      if (keys_[place] == 0 || keys_[place] == key) return place;
    }
    return home;
  }

  std::array<std::uint64_t, size> keys_;
  std::array<T, size> entries_;
};

struct Forecast {
  float seconds = 0;    // on this machine
  float streaming = 0;  // the part of them that is spent waiting for memory
};

// What all ranks together have learnt of their bursts and of this machine. It starts as zeroed
// memory and holds no pointers, so that ranks that are processes can share it.
struct Experience {
  // Something that is worth doing for a few of the bursts from one call site.
  struct Errand {
    float credit = 0;  // the real seconds that those bursts have earned for it
    std::uint32_t done = 0;
  };

  // Of the bursts that begin at one call site, since their end is not known beforehand.
  struct Origin {
    float longest = 0;  // lately
    std::uint32_t visits = 0;
    std::uint32_t interest = 0;  // the visits for which forecasts are still made
    std::uint32_t outings = 0;   // to a worker
    Errand warming;
    Errand watching;
    Errand isolating;  // from the other workers
    BurstTraffic traffic;
  };

  // Of the bursts that begin at one point of the program: see Forecasts.
  struct Prospect {
    bool is_known = false;
    float latest = 0;
    Forecast forecast;
  };

  ForgetfulTable<Origin, 4096> origins;
  ForgetfulTable<Prospect, 1 << 17> forecasts;
  ForgetfulTable<BurstTimes, 4096> times;
  BurstTimes::Common common;
  CrowdingScale crowding;

  double spare;         // the real seconds that the run has earned for origins that are new
  double warming_rate;  // bytes a second, as last seen
  double watch_cost;    // likewise, in seconds
  double stream_rate;   // see os::probe_stream_rate
  float empty_burst;    // what one reads on processes
};

}  // namespace tutti::drivers

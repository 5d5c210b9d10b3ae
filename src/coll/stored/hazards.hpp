#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll::stored {

// Follows the uses of one rank's memory, in their order.
class Hazards {
 public:
  using User = std::uint32_t;

  // The earlier users that must have finished: the last writer of each chunk, and for a chunk that
  // is written, its readers since. One may be listed twice.
  std::vector<User> before(Buffers reads, Buffers writes);

  void note(User user, Buffers reads, Buffers writes);

 private:
  struct Uses {
    std::optional<User> writer;
    std::vector<User> readers;
  };
  using Runs = std::map<std::pair<Area, Count>, Uses>;  // each lasts until the next

  Runs::iterator cut(Area area, Count offset);
  void visit(Buffers buffers, const auto& action);

  Runs runs_;
};

}  // namespace tutti::coll::stored

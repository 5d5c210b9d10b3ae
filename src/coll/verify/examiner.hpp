#pragma once

#include <limits>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "coll/stored/stored_schedule.hpp"
#include "coll/verify/coverage.hpp"
#include "coll/verify/isolation.hpp"
#include "coll/verify/machine.hpp"
#include "coll/verify/verifier.hpp"

namespace tutti::coll::verify {

// Tries one subject on its cases, and keeps the record up to date.
class Examiner {
 public:
  Examiner(const Subject& subject, Chooser& chooser, const Library& parts, Record& record);

  // Throws at the first case that is wrong. Fewer ranks must come first.
  void examine(int ranks);

 private:
  // How far one setting is followed. Segments make a schedule as long as its data.
  struct Reach {
    std::uint64_t steps;

    // Segments may be of so many units or so many bytes, so a case is too long only past both.
    Count count = std::numeric_limits<Count>::max();
    Count bytes = std::numeric_limits<Count>::max();
  };

  enum class Outcome : std::uint8_t { proved, declined, too_long };

  double density(int ranks) const;
  void try_stored(const stored::StoredSchedule& schedule);
  void try_variants(const Algorithm& algorithm, int ranks, Coverage& coverage);
  void try_within_reach(const std::string& text, const Case& one, const Coverage& coverage);
  void try_beyond(const Reach& reach, const Case& one);
  Outcome try_case(const std::string& text, const Case& one,
                   std::optional<std::uint64_t> most_steps = {});

  const Subject& subject_;
  Chooser& chooser_;
  const Library& parts_;
  Record& record_;
  std::uint64_t usual_steps_;
  Machine machine_;
  std::map<std::string, Reach> reaches_;
  std::set<std::pair<int, Count>> tried_beyond_;  // ranks, and bytes rounded down to a power of two
};

}  // namespace tutti::coll::verify

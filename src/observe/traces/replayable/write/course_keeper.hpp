#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernel/vocabulary.hpp"
#include "observe/traces/replayable/course.hpp"

namespace tutti::trace {

// Sums up the course of a run as it goes.
class CourseKeeper {
 public:
  explicit CourseKeeper(kernel::Rank ranks) : ranks_(ranks) {}

  void add(Influence influence) { course_.add(influence); }
  void count_clock_reading(kernel::Rank rank);

  // Each adds to the digest. The last is for a line whose place among the others depends on time.
  void note(kernel::Rank rank, std::uint64_t hash);
  void note(kernel::Rank rank, std::string_view line);
  void note_anywhere(kernel::Rank rank, std::string_view line);

  void note_work(kernel::Rank rank, std::string_view line);

  Course course() const;
  std::string definition() const;

 private:
  struct OfRank {
    std::uint64_t digest = 0;
    std::uint64_t clock_readings = 0;
  };

  Course course_;
  std::vector<OfRank> ranks_;
};

}  // namespace tutti::trace

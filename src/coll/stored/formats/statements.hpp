#pragma once

// The lines of Tutti's own format, which GOAL files carry in comments too.

#include <optional>

#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll::stored {

using Words = std::span<const std::string_view>;

// Reads the lines before the first rank. All of its steps throw InputError without a place.
class HeadingReader {
 public:
  explicit HeadingReader(StoredSchedule& schedule) : schedule_(schedule) {}

  void read(Words words);
  void finish() const;
  bool has_begun() const { return !seen_.empty(); }

 private:
  StoredSchedule& schedule_;
  std::vector<std::string> seen_;
};

// A message, a copy or a reduction.
struct Action {
  Step step;
  Pieces sources;
  Pieces targets;
};

// Of a rank whose scratch areas so far are in the schedule. Nothing if it is a `scratch`, which is
// added. Throws InputError without a place.
std::optional<Action> read_action(Words words, StoredSchedule& schedule, int rank,
                                  std::uint32_t line);

// `what` names it in the message. Throws InputError without a place.
Count read_number(std::string_view text, std::string_view what, Count least, Count most);

// Each of its lines starts with the prefix.
std::string heading_of(const StoredSchedule& schedule, std::string_view prefix);

// Of an action or a `scratch`.
std::string text_of(const RankSteps& rank, const Step& step);

}  // namespace tutti::coll::stored

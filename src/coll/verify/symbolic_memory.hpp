#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "coll/language/call.hpp"
#include "coll/language/steps.hpp"
#include "coll/verify/rank_sets.hpp"

namespace tutti::coll::verify {

// What a unit holds: the unit at `position` of some ranks' inputs, combined.
struct Symbol {
  static constexpr SetId nobody = ~SetId{0};

  SetId contributors = nobody;
  Count position = 0;

  bool defined() const { return contributors != nobody; }
  Symbol after(Count units) const { return {contributors, defined() ? position + units : 0}; }
  bool operator==(const Symbol&) const = default;
};

// Numbers the schedules of a rank that together() starts.
using Branch = std::uint32_t;
inline constexpr Branch main_branch = 0;

// Consecutive units of memory that have had the same fate.
struct Cell {
  static constexpr std::int32_t receiving = -1;

  Count offset = 0;
  Count count = 0;
  Symbol symbol;                 // of the first unit; the others hold the positions after it
  std::uint32_t written_in = 0;  // the step; 0 for none
  std::int32_t in_flight = 0;    // how many sends read it, or `receiving`

  // For finding races between schedules that run side by side.
  Branch last_branch = main_branch;
  bool branch_wrote = false;
  bool branches_read = false;
};

// One rank's buffers. It refuses, with a Fault, each access that would be wrong in real memory.
// Cells are cut only where a step begins or ends, so a long buffer costs no more than a short one.
class SymbolicMemory {
 public:
  enum class Access : std::uint8_t { read, write };

  void reset(const Call& call, Count most_scratch);
  Area add_scratch(Count count);

  // Those that start together have the same `fork`, which is not 0.
  Branch add_branch(Branch parent, std::uint32_t fork);

  // The cells of a buffer, for a branch that is about to use them.
  std::span<Cell> access(Buffer buffer, Access access, Branch branch);

  // Those of a buffer that is known to exist. They last until the next call.
  std::span<Cell> cells(Buffer buffer);

  // A cell for each unit that holds something.
  std::vector<Cell> all_cells() const;

  // The root of a broadcast may receive what it has, but that changes nothing.
  bool keeps(Area area) const { return output_is_final_ && area == Area::output; }

  Buffer whole(Area area) const { return {area, 0, sizes_[static_cast<std::size_t>(area)]}; }

  // Such as "unit 2 of output block 5".
  std::string place(Area area, Count offset) const;

 private:
  struct Descent {
    Branch parent = main_branch;
    std::uint32_t fork = 0;
  };

  bool side_by_side(Branch one, Branch other) const;
  Area add_area(Count count, Symbol content);
  void check_race(Cell& cell, Area area, Access access, Branch branch) const;

  std::vector<Count> sizes_;              // of each area
  std::vector<std::vector<Cell>> areas_;  // with more from earlier calls, to be used again
  std::vector<Descent> branches_;
  Blocks input_;
  Blocks output_;
  Count scratch_left_ = 0;
  bool output_is_final_ = false;
};

}  // namespace tutti::coll::verify

#pragma once

#include <array>
#include <vector>

#include "base/time.hpp"
#include "observe/profile/profile.hpp"

namespace tutti::observe {

// Sorts spans into a fixed number of cells, whose columns widen as the run goes on.
class CellGrid {
 public:
  explicit CellGrid(int ranks);

  // In constant time, however many columns it crosses.
  void add(int rank, Activity activity, sim::Time begin, sim::Time end);

  // No span goes past `end`. What is neither computing nor transferring counts as waiting.
  Timeline::Cells cells(sim::Time end) const;

 private:
  static constexpr int most_rows = 256;
  static constexpr int most_columns = 512;

  // Of the spans that begin or end within a cell.
  struct Edges {
    double begun = 0;  // less those that have ended
    double dates = 0;  // the sum of their beginnings, less that of their ends
  };

  // One activity of one row.
  struct Strip {
    int width_bits = 0;        // a column is 2 to this power picoseconds
    std::vector<Edges> edges;  // by column; empty until there is a span

    void reach(sim::Time time);
  };

  static void add_shares(Strip strip, int ranks, sim::Time end, std::vector<std::uint8_t>& shares);

  int ranks_;
  int ranks_per_row_;
  std::vector<std::array<Strip, 2>> rows_;  // computing, and transferring
};

}  // namespace tutti::observe

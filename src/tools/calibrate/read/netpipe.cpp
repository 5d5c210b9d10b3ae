#include <cmath>

#include "base/text.hpp"
#include "tools/calibrate/read/section.hpp"

namespace tutti::calibrate {

// Its columns agree with each other. Version 3 writes bytes, megabits a second and seconds.
// Version 5 writes bytes; the mean, least and most gigabits a second; and microseconds.
bool read_netpipe(const Row& row, Findings& findings) {
  if (row.size() != 3 && row.size() != 5) return false;
  const bool is_older = row.size() == 3;
  const double bits = 8 * parse_number(row[0]).value_or(-1);
  const double rate = parse_number(row[1]).value_or(-1) * (is_older ? 1e6 : 1e9);
  const double seconds = parse_number(row[row.size() - 1]).value_or(-1) * (is_older ? 1 : 1e-6);
  const double rounding = is_older ? 0 : 0.0005e9;
  if (bits < 0 || rate < 0 || seconds < 1e-12 || seconds > 1e6) return false;
  if (std::abs(rate - bits / seconds) > 0.15 * bits / seconds + rounding) return false;

  findings.add(row, {Pattern::pingpong, findings.pair()},
               {row.whole_number(0, 0, largest_message), seconds, steady_rounds});
  return true;
}

}  // namespace tutti::calibrate

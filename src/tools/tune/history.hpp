#pragma once

#include <map>
#include <optional>

#include "tools/workload.hpp"

namespace tutti::tools::tune {

// What is known of one algorithm at one size.
struct Record {
  Workload workload;
  double least_seconds = 0;  // an estimate, which can only rule the algorithm out
  bool has_tried_one_host = false;
  std::optional<double> seconds;    // from a whole run
  std::optional<double> projected;  // from a run that was cut off, at the pace that it had
};

// One algorithm's records, by size.
using History = std::map<coll::Count, Record>;

// Raises the least time at `bytes` by what smaller sizes took. More data take no less time,
// and once time has grown in step with the data, it goes on doing so.
void infer_from_smaller(History& history, coll::Count bytes);

}  // namespace tutti::tools::tune

#pragma once

// Schedule files. A name that ends in .xml is MSCCL's, one in .goal LogGOPSim's, and any other
// Tutti's own. All of these throw InputError.

#include <memory>

#include "coll/registry/algorithm.hpp"
#include "coll/stored/stored_schedule.hpp"

namespace tutti::coll::stored {

// By its name, or else by its first word.
bool is_schedule_file(const std::string& path);

// It has been proved. A process does that once for each file.
std::shared_ptr<const StoredSchedule> read_schedule(const std::string& path);

// Files that have one name and one collective become one algorithm.
void add_schedules(const std::vector<std::string>& paths, Registry& registry);

struct Written {
  std::string text;
  std::string notes;  // lines on what the format loses or its usual reader would refuse
};

// In the format for that path. The schedule must have been proved.
Written write_schedule(const StoredSchedule& schedule, const std::string& path);

}  // namespace tutti::coll::stored

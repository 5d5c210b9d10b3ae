#pragma once

#include "coll/stored/stored_schedule.hpp"
#include "scenario/scenario.hpp"

namespace tutti::tools {

struct SynthesisOptions {
  scenario::Options scenario;
  std::string collective;
  coll::Count bytes = 0;
  int root = 0;
  std::string name = "synthesized";
};

struct Synthesis {
  coll::stored::StoredSchedule schedule;  // it has been proved
  std::string call;                       // in words
  sim::Time time = 0;
  std::string rival;  // the library's best
  sim::Time rival_time = sim::never;
  bool is_the_rivals = false;  // if nothing faster was found
  std::optional<sim::Time> bound;
};

// Makes a schedule for one call on a platform. Throws InputError.
Synthesis synthesize(const SynthesisOptions& options);

std::string to_table(const Synthesis& synthesis);

}  // namespace tutti::tools

#pragma once

#include <string>
#include <vector>

#include "tools/points/digest.hpp"
#include "tools/points/observation.hpp"

namespace tutti::tools {

// All that a point's answer depends on, and enough to work it out on another machine.
struct Question {
  std::string name;     // for people; no part of the key
  std::string request;  // any bytes
  std::vector<InputFile> inputs;
};

struct Answer {
  std::string value;         // any bytes
  std::string failure;       // why there is no value; empty if there is one
  bool is_accident = false;  // the failure is not the point's own, so it runs again next time
  std::string output;        // its own folder within the results, if it has one
  std::vector<Observation> observations;  // further inputs, which only the run has shown
  std::vector<InputFile> written;         // into its folder; each digest is a size and a time
  bool has_appended = false;              // to a file that all points share
};

inline Answer accident(std::string failure) {
  return {.failure = std::move(failure), .is_accident = true};
}

// Where a point is worked out.
struct Desk {
  int worker = 0;      // no two threads have the same at once
  std::string output;  // an empty folder, for points that are programs
};

// What answering a point takes, roughly; 0 if that is not known.
struct Effort {
  double seconds = 0;
  double bytes = 0;
};

// A list of points that do not depend on each other.
class Points {
 public:
  virtual ~Points() = default;

  // Tells a Slurm task how to read the requests; see tools/task.cpp.
  virtual std::string kind() const = 0;

  // A program has a process, a folder in the results and a Slurm task to itself. Other points are
  // taken to be many and short, and share threads and tasks.
  virtual bool are_programs() const = 0;

  virtual std::size_t size() const = 0;

  // Asked only if results are kept.
  virtual Question question(std::size_t point) = 0;

  // Whether a kept answer's observations are still true.
  virtual bool is_current(const Answer& /*answer*/) const { return true; }

  virtual Effort effort(std::size_t /*point*/) { return {}; }

  // Told of each answer as it comes, one at a time. Gives lines to show if the round is a long one.
  virtual std::string news_of(std::size_t /*point*/, const Answer& /*answer*/) { return ""; }

  // An exception counts as the point's failure.
  virtual Answer answer(std::size_t point, const Desk& desk) = 0;
};

}  // namespace tutti::tools

#pragma once

// Tutti as a library: see docs/library.md.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "scenario/options.hpp"

namespace tutti {

using scenario::Options;

// How a run or a replay has ended.
struct Prediction {
  std::string ending;  // "finished", "deadlock" and so on, as in the JSON summary
  int status = 0;
  double seconds = 0;
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;
  std::string summary;  // all of it, as JSON
};

// A machine with ranks on it, a model and algorithms. Bad input is a std::runtime_error.
class [[gnu::visibility("default")]] Scenario {
 public:
  explicit Scenario(const Options& options);

  // The seconds of one call with blocks of so many bytes. With no algorithm, the scenario chooses.
  double time_collective(const std::string& collective, std::int64_t bytes,
                         const std::string& algorithm = "") const;

  Prediction replay(const std::string& trace) const;

  // The program runs in a child process, with the caller's standard streams.
  Prediction run(const std::vector<std::string>& command) const;

 private:
  struct Resolved;

  std::shared_ptr<const Resolved> resolved_;
};

}  // namespace tutti

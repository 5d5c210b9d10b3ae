#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/points/runner.hpp"
#include "tools/tune/contest.hpp"

namespace tutti::tools::tune {

struct Standings {
  std::vector<Outcome> outcomes;  // in order, without those of contests that failed
  std::string failures;           // a line for each
};

// Each contest is a point of the runner. Throws InputError.
Standings hold_all(const std::vector<Contest>& contests, Runner& runner);

// The points of a Slurm task, from their requests.
inline constexpr const char* contest_kind = "contest";
std::unique_ptr<Points> contests_from(const std::vector<Question>& questions);

}  // namespace tutti::tools::tune

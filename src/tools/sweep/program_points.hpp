#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "scenario/option_table.hpp"
#include "tools/overlay/overlay.hpp"
#include "tools/points/points.hpp"
#include "tools/sweep/dependencies.hpp"

namespace tutti::tools {

// To record is to run, and to leave a trace for the sweep in the point's folder.
enum class Way : std::uint8_t { run, record, replay };
inline constexpr const char* recording_name = "run.ti";

// What `tutti run` or `tutti replay` would be given.
struct ProgramRun {
  scenario::Options options;
  std::vector<std::string> command;
  std::vector<std::string> typed_command;  // the sweep's, with its placeholders
  int repeats = 0;                         // 0 without --repeat
  Way way = Way::run;
  std::string surroundings;  // whatever else tells it from another run; only the key has it
};

std::string request_for(const ProgramRun& run);

// Carries out a run under the overlay, in a process that is there for nothing else. Gives its
// status, if it returns.
using Launcher = int (*)(const ProgramRun& run, const overlay::Overlay& overlay);

// Points that are runs of a program, or replays. An answer's value is the run's JSON summary.
class ProgramPoints final : public Points {
 public:
  ProgramPoints(std::vector<Question> questions, Launcher launcher, const std::string& results);

  std::string kind() const override { return "program"; }
  bool are_programs() const override { return true; }
  std::size_t size() const override { return questions_.size(); }
  Question question(std::size_t point) override { return questions_[point]; }
  bool is_current(const Answer& answer) const override;
  Answer answer(std::size_t point, const Desk& desk) override;

 private:
  Answer run_program(const ProgramRun& run, const std::filesystem::path& output) const;

  std::vector<Question> questions_;
  Launcher launcher_;
  Products products_;
};

}  // namespace tutti::tools

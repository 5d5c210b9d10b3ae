#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "observe/traces/replayable/course.hpp"
#include "tools/sweep/program_points.hpp"
#include "tools/sweep/traits.hpp"

namespace tutti::tools {

// Points that run the same command on as many ranks. One of them, the lead, runs the program and
// records a trace. The others replay that trace if the program would make the same calls for them,
// and otherwise run it with the trace's computation.
//
// A program that reads the clock may act on what it reads, or only print it. So it also runs at the
// extreme points, the witnesses. Only if it makes the same calls there are those between replayed.
class Family {
 public:
  struct Member {
    std::string name;
    ProgramRun run;
    Traits traits;
    std::vector<InputFile> inputs;  // apart from the program's
  };

  struct Job {
    enum Kind : std::uint8_t { own_run, borrowing_run, replaying };

    Kind kind;
    std::size_t member;
    Question question;
    bool is_recorded = false;
  };

  // `runs_each`: every point needs the program's own output.
  Family(std::vector<InputFile> program_inputs, bool runs_each)
      : program_inputs_(std::move(program_inputs)), runs_each_(runs_each) {}

  // Gives the member's index.
  std::size_t add(Member member);

  // What can be done now, given the answers so far. Nothing once each member has its answer.
  std::vector<Job> next_jobs() const;
  void take(const Job& job, Answer answer, const std::filesystem::path& results);

  const Answer& answer_of(std::size_t member) const;
  bool is_replayed(std::size_t member) const { return !states_[member].run; }

  // What the program does that keeps replays from standing for it, such as "polls"; or nothing.
  std::string obstacle() const;

  // Whether some member has had to measure its own computation, although the lead had a trace.
  bool has_strays() const;

 private:
  struct State {
    std::optional<Answer> run;
    std::optional<Answer> replay;
    bool has_strayed = false;  // the lead's computation has not fitted it
  };

  bool is_measured() const { return members_.front().traits.is_measured; }
  bool can_share() const;
  bool is_elsewhere(std::size_t member) const;
  bool must_run(std::size_t member) const;
  bool borrows(std::size_t member) const;
  std::vector<Job> jobs_after_lead() const;
  std::vector<Job> further_witnesses() const;
  Job run_job(std::size_t member) const;
  Job replay_job(std::size_t member) const;

  std::vector<InputFile> program_inputs_;
  bool runs_each_;
  std::vector<Member> members_;
  std::vector<State> states_;
  std::size_t lead_ = 0;  // the one that seems fastest
  std::size_t slowest_ = 0;

  // The lead's, if it has left a trace.
  std::optional<trace::Course> course_;
  InputFile trace_;

  bool calls_differ_ = false;    // between two members that have their ranks in the same places
  bool work_differs_ = false;    // likewise
  bool replay_differs_ = false;  // from the lead's own run
};

}  // namespace tutti::tools

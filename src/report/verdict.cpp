#include "report/verdict.hpp"

#include <fmt/core.h>

#include "observe/diagnosis/standstill_text.hpp"

namespace tutti::report {

using observe::Ending;

Verdict aborted(kernel::Rank rank, int code) {
  // A status has eight bits, and a failure must not come out as 0.
  const int low_bits = code & 0xFF;
  return {Ending::aborted, code != 0 && low_bits == 0 ? 1 : low_bits,
          fmt::format("rank {} called MPI_Abort with code {}", rank, code)};
}

Verdict interrupted(int signal) {
  return {Ending::interrupted, status::signalled + signal, "interrupted"};
}

Verdict misused(std::string explanation) {
  return {Ending::misuse, status::misuse, std::move(explanation)};
}

Verdict refused(std::string explanation) {
  return {Ending::refused, status::bad_input, std::move(explanation)};
}

Verdict with_failure(Verdict verdict, std::string_view cause) {
  verdict.explanation.append(verdict.explanation.empty() ? "" : "\ntutti: ").append(cause);
  if (verdict.status == 0) verdict.status = status::bad_input;
  return verdict;
}

void ExitTracker::rank_ended(kernel::Rank rank, int status, bool within_mpi,
                             kernel::Address exit_call) {
  ended_[rank] = true;
  --left_;
  status &= 0xFF;
  doomed_ = doomed_ || (status != 0 && within_mpi);
  if (!would_blame(status, within_mpi)) return;

  std::string place = glossary_.at(exit_call);
  if (place.empty() && within_mpi)
    place = "; its last call was " + glossary_.call(kernel_.last_call(rank));
  if (status == 0)
    unfinalized_ = fmt::format("rank {} ended without calling MPI_Finalize{}", rank, place);
  else
    failure_ = {Ending::failed, status,
                fmt::format("rank {} exited with status {}{}", rank, status, place)};
}

Verdict ExitTracker::verdict(sim::Time time_limit) const {
  if (failure_) return *failure_;

  if (!all_ended() && kernel_.has_events()) {
    if (time_limit > sim::horizon) return at_horizon();
    return {Ending::time_limit, status::time_limit, "stopped at the time limit"};
  }
  if (unfinalized_) return misused(*unfinalized_ + waiting_ranks());
  if (!all_ended())
    return {Ending::deadlock, status::misuse, "deadlock: no rank can go on" + waiting_ranks()};
  return {};
}

Verdict ExitTracker::at_horizon() const {
  constexpr sim::Time recently = sim::horizon / 2;
  if (observe::Standstill(kernel_, ended_, recently).any(observe::Standstill::State::polling)) {
    std::string evidence = "polls have failed until simulated time ran out, after 50 days";
    if (kernel_.growing_polls().most_spent() > 0) {
      evidence +=
          ". In SMPI's model each costs more than the last: if the program would have gone on, use "
          "--model native or --cfg smpi/grow-injected-times:no";
    }
    return endless_poll(evidence, recently);
  }
  return {Ending::time_limit, status::bad_input,
          "simulated time cannot go past 50 days. Does a rank sleep for ever?" +
              waiting_ranks(recently)};
}

Verdict ExitTracker::endless_poll(std::string_view evidence, sim::Time recently) const {
  return {Ending::deadlock, status::misuse,
          fmt::format("deadlock in an endless poll: {}{}{}", evidence, waiting_ranks(recently),
                      unfinalized_ ? "\n  " + *unfinalized_ : "")};
}

std::string ExitTracker::waiting_ranks(sim::Time recently) const {
  return all_ended() ? "" : to_text(observe::Standstill(kernel_, ended_, recently), glossary_);
}

}  // namespace tutti::report

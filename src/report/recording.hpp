#pragma once

#include <memory>
#include <optional>

#include "kernel/kernel.hpp"
#include "observe/energy_meter.hpp"
#include "observe/history/names.hpp"
#include "observe/profile/breakdown.hpp"
#include "observe/profile/profile.hpp"
#include "report/verdict.hpp"
#include "scenario/scenario.hpp"

namespace tutti::report {

// Throws InputError if one of the run's outputs is in use, or if two are the same.
void note_outputs(const scenario::Options& options);

// Keeps what a run's outputs need of its course: the history for a page, a breakdown or a trace
// with dates, and the energy. If they need none of that, it does nothing.
class Recording {
 public:
  // Throws InputError if the trace could not be written.
  Recording(const scenario::Scenario& scenario, kernel::Kernel& kernel, observe::Names names);
  ~Recording();

  void rank_ended(kernel::Rank rank);

  // However far the run has come. It writes the trace, and adds to the verdict if that fails.
  Verdict conclude(Verdict verdict);

  // Null until then, and without a report.
  const observe::Profile* profile() const;

  // Each is nothing if nobody has asked for it.
  std::optional<observe::Breakdown> breakdown() const;
  std::optional<double> joules() const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
  std::optional<observe::EnergyMeter> energy_meter_;
};

}  // namespace tutti::report

#pragma once

#include <cstdint>
#include <memory>

#include "kernel/kernel.hpp"
#include "observe/history/names.hpp"
#include "observe/profile/profile.hpp"
#include "runtime/cluster.hpp"
#include "runtime/options.hpp"
#include "runtime/verdict.hpp"

namespace tutti::runtime {

enum class TraceKind : std::uint8_t { none, replayable, perfetto, paje, otf2 };

// By the file's extension, unless it was asked for in SMPI's way.
TraceKind trace_kind(const RunOptions& options, const Settings& settings);

// Throws InputError if one of the run's outputs is in use, or if two are the same.
void note_outputs(const RunOptions& options);

// Keeps the history of a run for its report and for a trace with dates. If neither is asked for,
// it does nothing.
class Recording {
 public:
  static bool is_wanted(const RunOptions& options, const Settings& settings);

  // Throws InputError if the trace could not be written.
  Recording(const RunOptions& options, const Cluster& cluster, kernel::Kernel& kernel,
            observe::Names names);
  ~Recording();

  void rank_ended(kernel::Rank rank);

  // However far the run has come. It writes the trace, and adds to the verdict if that fails.
  Verdict conclude(Verdict verdict);

  // Null until then, and without a report.
  const observe::Profile* profile() const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace tutti::runtime

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "observe/traces/replayable/trace.hpp"
#include "observe/traces/replayable/write/call_sites.hpp"

namespace tutti::trace {

inline bool takes_time(const kernel::Work& work) {
  return work.amount + work.memory_seconds > 0;
}

// The computation of an earlier run, for another run of the same program.
//
// A gap is the way from one call site to the next. Each time that a rank goes through a gap, it
// gets the burst that it had there the same time before. So a loop that now polls more or less
// often shifts no other work. Once a gap's bursts have run out, it gets their mean.
class RecordedBursts {
 public:
  // Throws InputError.
  RecordedBursts(const std::string& path, kernel::Rank ranks, FunctionName function_name);

  // The rank's computation ends at this call; without a site, at something that is no MPI call.
  // Nothing if the rank never went that way. Its first call of all ends no burst, and may be left
  // out. Throws InputError.
  std::optional<kernel::Work> take(kernel::Rank rank, kernel::CallSite call);

 private:
  using Gap = std::pair<std::uint32_t, std::uint32_t>;

  // Most gaps are too short to be charged, so only the bursts of the others are kept.
  struct Passages {
    std::vector<std::pair<std::uint64_t, kernel::Work>> bursts;
    std::size_t bursts_given = 0;
    std::uint64_t read = 0;
    std::uint64_t given = 0;
    kernel::Work total;
  };

  struct OfRank {
    std::map<Gap, Passages> gaps;
    std::uint32_t last_read = outside_mpi;
    std::uint32_t last_given = outside_mpi;
    bool has_begun = false;
  };

  std::uint32_t site_of(kernel::CallSite call);
  std::optional<std::uint32_t> read_to_next_call(kernel::Rank rank, kernel::Work& work);
  bool read_gap(kernel::Rank rank);

  Trace trace_;
  FunctionName function_name_;
  std::map<std::pair<std::string_view, std::uint64_t>, std::uint32_t> sites_;
  std::map<std::pair<kernel::Address, std::uint32_t>, std::uint32_t> sites_by_address_;
  std::vector<OfRank> ranks_;
};

}  // namespace tutti::trace

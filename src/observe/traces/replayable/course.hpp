#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tutti::trace {

// Something that a program has done, and whose outcome may have steered it.
enum class Influence : std::uint8_t {
  // The outcomes of these depend on the order of events,
  wildcards,
  polls,
  first_of_several,
  cancels,
  remote_memory,
  shared_files,
  threads,
  // and of these on where the ranks run.
  host_groups,
  host_names,
  cores,
};

struct InfluenceName {
  std::string_view word;    // in a trace
  std::string_view phrase;  // for people
};

inline constexpr std::array<InfluenceName, 10> influence_names{{
    {"wildcards", "receives from any source"},
    {"polls", "polls"},
    {"first_of_several", "waits for any of several requests"},
    {"cancels", "cancels requests"},
    {"remote_memory", "uses locks or atomics on a window"},
    {"shared_files", "shares a file pointer or a lock on a file"},
    {"threads", "has threads that run side by side"},
    {"host_groups", "asks which ranks share a host"},
    {"host_names", "asks for its host's name"},
    {"cores", "asks for its cores"},
}};

// What any call of an MPI function amounts to, if anything.
std::optional<Influence> influence_of(std::string_view function);

// Whether the recorded program could have made other calls at another pace, or in other places.
struct Course {
  std::bitset<influence_names.size()> marks;
  std::uint64_t clock_readings = 0;  // the most of one rank; MPI's own do not count
  std::uint64_t digest = 0;          // of each rank's calls, without measured computation
  std::uint64_t work_digest = 0;     // of each rank's sends, accesses and collectives, in any order

  void add(Influence influence) { marks.set(static_cast<std::size_t>(influence)); }
  bool has(Influence influence) const { return marks[static_cast<std::size_t>(influence)]; }

  bool depends_on_order() const;
  bool depends_on_placement() const;

  // A few readings time a program's phases. More may be a loop that goes on until a deadline.
  bool reacts_to_time() const { return depends_on_order() || clock_readings > 8; }

  // Such as "receives from any source, polls".
  std::string influences() const;
};

}  // namespace tutti::trace

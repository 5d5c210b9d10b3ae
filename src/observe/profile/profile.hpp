#pragma once

// Where the time of a run went. Times are in seconds. However long the run and however many its
// ranks, the JSON stays under 7 MB.

#include <cstdint>
#include <string>
#include <vector>

#include "machine/machine.hpp"

namespace tutti::observe {

enum class Activity : std::uint8_t {
  computing,     // outside MPI
  transferring,  // in MPI, for a message that is under way or for the library's own work
  waiting,       // in MPI, for another rank or in a poll; or ended before the others
};

struct Split {
  double computing = 0;
  double transferring = 0;
  double waiting = 0;

  double total() const { return computing + transferring + waiting; }
};

// Of some computation: the time that it has waited for memory, and its traffic.
struct MemoryUse {
  double seconds = 0;
  double bytes = 0;
};

// A call of MPI in the program, with the computation that leads up to it.
struct SiteProfile {
  std::string function;     // "MPI_Send"; empty for the time that belongs to no call
  std::string place;        // "solve (cg.c:41)", or as much of that as is known
  std::uint64_t calls = 0;  // of all ranks together
  Split critical;           // its part of the critical path
  Split mean;               // over all ranks
  MemoryUse memory;         // likewise
};

// The ranks that compute much longer than most, so that the others wait for them.
struct SlowRanks {
  struct Rank {
    int rank = 0;
    Split time;
  };

  double usual = 0;  // how long the median rank computes
  int count = 0;
  std::vector<Rank> slowest;  // in that order; at most 1,000
};

// What a program has marked with MPI_Pcontrol.
struct RegionProfile {
  std::string name;
  int ranks = 0;             // that have entered it
  std::uint64_t visits = 0;  // of all ranks together
  Split mean;                // over those ranks
  double longest = 0;        // the most that one rank has spent in it
};

// The calls of one collective that agree in algorithm, communicator size and bytes.
struct CollectiveProfile {
  std::string collective;
  std::string algorithm;  // with its parameters, as --algorithm takes it
  int ranks = 0;
  std::uint64_t bytes = 0;  // as 'tutti bench' counts them
  std::size_t group = 0;    // in Profile::groups: the members of the first such call
  std::uint64_t calls = 0;  // one for all its ranks
  double time = 0;          // of all calls, each from a rank's start to its end, in the mean
  double after_last = 0;    // of all calls, each from the last rank's start to the last one's end
};

// A short run has spans, and any other has cells.
struct Timeline {
  struct Span {
    int rank = 0;
    double begin = 0;
    double end = 0;
    Activity activity = Activity::computing;
    int site = -1;  // in Profile::sites, or -1
  };

  struct Message {
    int from = 0;
    int to = 0;
    double sent = 0;
    double arrived = 0;
    std::uint64_t bytes = 0;
  };

  struct Visit {
    int rank = 0;
    double begin = 0;
    double end = 0;
    int region = 0;  // in Profile::regions
    int depth = 0;
  };

  // Row after row, the share of each cell that went to each activity, from 0 to 255.
  struct Cells {
    int rows = 0;
    int ranks_per_row = 1;
    int columns = 0;
    double column_time = 0;  // the last column ends with the run
    std::vector<std::uint8_t> computing;
    std::vector<std::uint8_t> transferring;
    std::vector<std::uint8_t> waiting;
  };

  std::vector<Span> spans;          // each rank's are in order
  std::vector<Span> critical_path;  // in order
  double path_step = 0;  // unless 0, the path shows only its main rank in each such stretch
  std::vector<Message> messages;  // empty without spans, or if they are too many
  std::vector<Visit> visits;      // likewise
  Cells cells;
};

// Who has sent how much to whom, within collectives too.
struct Matrix {
  struct Cell {
    int from = 0;
    int to = 0;
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
  };

  int side = 0;  // at most 256
  int ranks_per_bin = 1;
  std::vector<Cell> cells;  // those that are not empty
};

struct LinkLoad {
  machine::LinkId id = 0;
  std::string name;  // only the first `named_links` have one
  double bandwidth = 0;
  std::uint64_t bytes = 0;
  double load = 0;  // its bytes over what it could have carried in the run; a fat pipe may pass 1
};

struct Profile {
  static constexpr std::size_t named_links = 20;

  int ranks = 0;
  double predicted = 0;
  Split mean;      // over all ranks; its total is `predicted`
  Split critical;  // along the critical path; likewise

  SlowRanks slow_ranks;
  std::vector<SiteProfile> sites;      // by their part of the critical path; at most 1,000
  std::vector<SiteProfile> functions;  // all sites of each, with no place; by mean time within MPI
  std::vector<RegionProfile> regions;  // in the order of their first visits
  std::vector<CollectiveProfile> collectives;  // the longest first; at most 1,000
  std::vector<std::vector<int>> groups;        // world ranks, in a communicator's order
  Timeline timeline;
  Matrix matrix;
  std::vector<LinkLoad> links;  // all that have carried something, the busiest first
};

// An object with the fields of Profile, by their names. But it has no groups, and only the links
// that have names; a Span, Message, Visit or Matrix::Cell is a list of its fields in order, with an
// Activity as its number; and each activity's shares in Cells are one string, with two hexadecimal
// digits a cell.
std::string to_json(const Profile& profile);

}  // namespace tutti::observe

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frontends/record/recorder.hpp"

namespace tutti::record {

// A communicator as a trace names it.
struct Communicator {
  // The members are ranks of the world. In an intercommunicator, the group with the lower first
  // member stands before the boundary.
  struct Members {
    std::vector<std::int64_t> all;
    int me = 0;
    int boundary = 0;
    std::uint64_t digest = 0;
    std::string fields;  // for a collective's line
  };

  // All its members compute the same, so they need not talk about it.
  std::uint64_t digest = 0;
  std::string field;  // " comm=...", or nothing for the world
  std::shared_ptr<const Members> members;

  // Of its topology, if it has one.
  int sources = 0;
  int destinations = 0;
  std::string neighbors;

  bool is_inter() const { return members->boundary > 0; }
  int first_local() const { return members->me < members->boundary ? 0 : members->boundary; }
  int first_peer() const { return members->me < members->boundary ? members->boundary : 0; }
  int rank() const { return members->me - first_local(); }
  int size() const;
  int peers() const;  // those that its messages go to

  // Another with the same members and topology, whose messages never meet this one's. The members
  // must make those of one `purpose` in the same order.
  Communicator twin(std::uint64_t purpose = 0) const;
};

// Null if it cannot be recorded, as when some members are of another job.
const Communicator* communicator_of(Handle comm);

void add_predefined_communicators();
int free_communicator(Handles comm, int (*free)(Handles));

// Who works together to make a communicator.
enum class Makers : std::uint8_t { parent, parent_with_keys, members };

// `parent` is MPI_COMM_NULL if the members of the new one have none in common.
int create_communicator(Call& call, Handle parent, Handles made, Makers makers);
int start_duplicate(Call& call, Handle parent, Handles made, Handles request);

}  // namespace tutti::record

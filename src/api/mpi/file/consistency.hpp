#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "api/mpi/communicator.hpp"
#include "api/mpi/misuse/claims.hpp"

namespace tutti::mpi {

// In a strict run: one rank's accesses to an open file since it was last synchronised. MPI leaves
// it undefined what ranks get whose accesses conflict, unless MPI_File_sync lies between them.
class FileAccesses {
 public:
  void add(Interval bytes, bool writes, const Culprit& call);

  // All ranks of the file call it. It warns of conflicts, and starts afresh.
  void compare_with_others(Communicator& comm, std::string_view file_name);

 private:
  std::vector<Claim> claims_;
};

}  // namespace tutti::mpi

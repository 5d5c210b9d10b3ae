#pragma once

#include "api/mpi/communicator.hpp"
#include "coll/language/call.hpp"

namespace tutti::mpi {

// Answers what algorithms ask about a communicator.
class CommunicatorSurroundings final : public coll::Surroundings {
 public:
  explicit CommunicatorSurroundings(const Communicator& comm) : comm_(comm) {}

  const Communicator& communicator() const { return comm_; }

  const coll::Layout& layout() const override;
  bool knows_whole_graph() const override;
  bool is_cartesian() const override;
  std::vector<int> sources(int rank) const override;
  std::vector<int> destinations(int rank) const override;

 private:
  const Communicator& comm_;
};

}  // namespace tutti::mpi

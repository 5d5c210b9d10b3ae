#pragma once

#include <string>
#include <vector>

#include "coll/language/layout.hpp"

namespace tutti::coll::verify {

// A communicator for a test case: a placement of its ranks on nodes, and a virtual topology.
class MockCommunicator {
 public:
  static constexpr int placements = 12;
  static constexpr int topologies = 7;

  MockCommunicator(int ranks, int placement, int topology);
  MockCommunicator(const MockCommunicator&) = delete;
  MockCommunicator& operator=(const MockCommunicator&) = delete;

  const Surroundings& seen_by(int rank) const { return views_[rank]; }

  std::string placement() const;
  std::string topology() const;

 private:
  enum Topology { torus, mesh, graph, distributed_graph, ring, plane, dense_graph };

  // It throws a Fault at a question that a real rank could not answer.
  class View final : public Surroundings {
   public:
    View(const MockCommunicator& communicator, int rank)
        : communicator_(&communicator), rank_(rank) {}

    const Layout& layout() const override { return communicator_->layout_; }
    bool knows_whole_graph() const override {
      return communicator_->topology_ != distributed_graph;
    }
    bool is_cartesian() const override { return communicator_->is_cartesian(); }
    std::vector<int> sources(int rank) const override {
      return communicator_->sources_[known(rank)];
    }
    std::vector<int> destinations(int rank) const override {
      return communicator_->destinations_[known(rank)];
    }

   private:
    int known(int rank) const;

    const MockCommunicator* communicator_;
    int rank_;
  };

  bool is_cartesian() const;
  void connect_as_mesh(int ranks);
  void connect_at_random(int ranks);

  int placement_;
  int topology_;
  Layout layout_;
  std::vector<std::vector<int>> sources_;
  std::vector<std::vector<int>> destinations_;
  std::vector<View> views_;
};

}  // namespace tutti::coll::verify

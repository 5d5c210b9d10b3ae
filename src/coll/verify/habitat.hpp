#pragma once

#include <string>
#include <vector>

#include "coll/language/layout.hpp"

namespace tutti::coll::verify {

// Made-up surroundings: a way to place ranks on nodes, and a virtual topology.
class Habitat {
 public:
  static constexpr int placements = 12;
  static constexpr int topologies = 7;

  Habitat(int ranks, int placement, int topology);
  Habitat(const Habitat&) = delete;
  Habitat& operator=(const Habitat&) = delete;

  const Surroundings& seen_by(int rank) const { return views_[rank]; }

  std::string placement() const;
  std::string topology() const;

 private:
  enum Topology { torus, mesh, graph, distributed_graph, ring, plane, dense_graph };

  // It throws a Fault at a question that a real rank could not answer.
  class View final : public Surroundings {
   public:
    View(const Habitat& habitat, int rank) : habitat_(&habitat), rank_(rank) {}

    const Layout& layout() const override { return habitat_->layout_; }
    bool knows_whole_graph() const override { return habitat_->topology_ != distributed_graph; }
    bool is_cartesian() const override { return habitat_->is_cartesian(); }
    std::vector<int> sources(int rank) const override { return habitat_->sources_[known(rank)]; }
    std::vector<int> destinations(int rank) const override {
      return habitat_->destinations_[known(rank)];
    }

   private:
    int known(int rank) const;

    const Habitat* habitat_;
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

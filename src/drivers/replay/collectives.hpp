#pragma once

#include <map>
#include <memory>
#include <optional>

#include "drivers/replay/pending.hpp"
#include "exec/run.hpp"
#include "observe/traces/replayable/action.hpp"

namespace tutti::drivers {

// A group of a trace on the hosts of a replay.
class PlacedGroup final : public exec::Members {
 public:
  PlacedGroup(const exec::Executor& executor, const trace::Group& members)
      : executor_(executor), members_(members) {}

  kernel::Rank world_rank(int rank) const override { return members_[rank]; }
  const coll::Layout& layout() const;

 private:
  const exec::Executor& executor_;
  const trace::Group& members_;
  mutable std::optional<coll::Layout> layout_;
};

// One rank's part in a collective of a trace. It starts when it is made.
class ReplayedCollective final : public Errand, coll::Surroundings {
 public:
  // With the GPU of each member, it is an operation of those. Throws InputError.
  ReplayedCollective(exec::Executor& executor, const PlacedGroup& group,
                     const trace::action::CollectiveCall& details, std::int32_t sequence,
                     std::span<const std::int8_t> gpus = {});

  kernel::RequestId request() const { return request_; }

 private:
  const coll::Layout& layout() const override { return group_.layout(); }
  bool knows_whole_graph() const override { return topology_ && topology_->known_to_all; }
  bool is_cartesian() const override { return topology_ && topology_->cartesian; }
  std::vector<int> sources(int rank) const override { return topology_->of_rank[rank].sources; }
  std::vector<int> destinations(int rank) const override {
    return topology_->of_rank[rank].destinations;
  }

  const PlacedGroup& group_;
  const trace::Topology* topology_;
  std::optional<exec::Run> run_;
  kernel::RequestId request_{};
};

}  // namespace tutti::drivers

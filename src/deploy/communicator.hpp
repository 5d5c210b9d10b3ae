#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "deploy/channel.hpp"
#include "deploy/refusals.hpp"

namespace tutti::deploy {

// What Tutti knows of one of the program's communicators. A collective that is under way may
// outlast the handle. Most of it is learnt only once a rule may take a call.
class Communicator final : public coll::Surroundings,
                           public std::enable_shared_from_this<Communicator> {
 public:
  Communicator(const World& world, Handle handle);

  Handle handle() const { return handle_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_inter() const { return is_inter_; }

  // One rank of all counts the communicator's calls.
  bool counts_calls() const { return counts_calls_; }

  // Whether all its ranks are of this job. Those of another may not run under Tutti.
  bool is_within_world();
  int world_rank(int rank) const { return members_[rank]; }

  Refusals& refusals() { return refusals_; }

  // False if it has no virtual topology.
  bool learn_topology();
  int source_count() const { return static_cast<int>(sources_.size()); }
  int destination_count() const { return static_cast<int>(destinations_.size()); }

  // The first call is collective.
  const std::shared_ptr<Channel>& channel(Carriers& carriers);
  void set_channel(std::shared_ptr<Channel> channel) { channel_ = std::move(channel); }

  const coll::Layout& layout() const override;
  bool knows_whole_graph() const override { return is_cartesian_ || !edge_ends_.empty(); }
  bool is_cartesian() const override { return is_cartesian_; }
  std::vector<int> sources(int rank) const override;
  std::vector<int> destinations(int rank) const override;

 private:
  std::vector<int> neighbors_of(int rank) const;

  const World& world_;
  Handle handle_;
  int rank_ = 0;
  int size_ = 0;
  bool is_inter_ = false;
  bool counts_calls_ = false;
  std::optional<bool> is_within_world_;
  std::vector<int> members_;
  std::shared_ptr<Channel> channel_;
  Refusals refusals_;
  mutable std::optional<coll::Layout> layout_;

  std::optional<bool> has_topology_;
  bool is_cartesian_ = false;
  std::vector<int> sources_;
  std::vector<int> destinations_;
  std::vector<int> sides_;  // of a mesh
  std::vector<int> is_periodic_;
  std::vector<int> edge_ends_;  // of a graph: where each rank's edges end
  std::vector<int> edges_;
};

// As MPI_COMM_NULL_COPY_FN, which differs between ABIs.
int copy_no_attribute(Handle comm, int keyval, void* state, void* in, void* out, int* is_copied);

// Finds them by their handles. Each hangs on an attribute, which goes when the program frees it.
class Communicators {
 public:
  Communicators(const World& world, Carriers& carriers);
  ~Communicators();

  // Null for a handle that is no communicator's. For any thread.
  Communicator* find(Handle handle) {
    return handle == real.MPI_COMM_WORLD ? everyone_.get() : find_other(handle);
  }

 private:
  Communicator* find_other(Handle handle);
  Communicator* ask_library(Handle handle);

  const World& world_;
  std::shared_ptr<Communicator> everyone_;
  int keyval_ = 0;
};

}  // namespace tutti::deploy

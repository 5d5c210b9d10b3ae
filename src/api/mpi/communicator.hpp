#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "api/mpi/group.hpp"
#include "api/mpi/ref.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::mpi {

class Process;
class Topology;
struct CommunicatorDetails;

// In place of a rank: nobody, so that nothing is sent or received.
inline constexpr int proc_null = -2;

// In place of the root of an intercommunicator's collective: this rank.
inline constexpr int this_root = -3;

// One rank's view of a communicator.
class Communicator : public Object {
 public:
  Communicator(Process& process, Ref<const Group> group, int rank, kernel::ContextId context);
  ~Communicator() override;

  Process& process() const { return process_; }
  const Ref<const Group>& group() const { return group_; }
  int rank() const { return rank_; }
  int size() const { return group_->size(); }

  // The ranks that its messages name: its own, or those of an Intercommunicator's remote group.
  const Group& peers() const { return *peers_; }
  int peer_count() const { return peer_count_; }
  kernel::Rank world_rank(int peer) const { return peers_->world_rank(peer); }
  kernel::Rank world_source(int source) const {  // of a receive, which may take any
    return source >= 0 ? world_rank(source) : kernel::unknown_rank;
  }
  bool is_inter() const { return peers_ != group_.get(); }

  // Of the program's own messages. Collectives use kernel::collective_context of it.
  kernel::ContextId context() const { return context_; }
  void set_context(kernel::ContextId context) { context_ = context; }

  // All members start their collectives in the same order, so they all get the same tag. The
  // tags from `first_reserved_tag` up are never given.
  static constexpr std::int32_t first_reserved_tag = 1 << 30;
  std::int32_t next_collective_tag() {
    return static_cast<std::int32_t>(collectives_++ % first_reserved_tag);
  }

  void set_next_collective_tag(std::int32_t tag) { collectives_ = tag; }

  // Null if it has none.
  const Topology* topology() const;

  // Its name, attributes and the like, made when first asked for.
  CommunicatorDetails& details();
  const CommunicatorDetails* find_details() const { return details_.get(); }

 protected:
  // The caller keeps the group alive.
  void set_peers(const Group& peers) {
    peers_ = &peers;
    peer_count_ = peers.size();
  }

 private:
  Process& process_;
  Ref<const Group> group_;
  const Group* peers_;
  int rank_;
  int peer_count_;
  kernel::ContextId context_;
  std::uint32_t collectives_ = 0;
  std::unique_ptr<CommunicatorDetails> details_;
};

// Fails for an intercommunicator.
void require_intra(const Communicator& comm);

// In the order of a neighbourhood collective's blocks. A mesh has, for each dimension, the rank
// below and then the rank above, with proc_null past an edge.
struct Neighbours {
  std::span<const int> sources;
  std::span<const int> destinations;
  bool cartesian = false;
};

// Fails if the communicator has no topology. The lists last as long as it does.
Neighbours neighbours(const Communicator& comm);

}  // namespace tutti::mpi

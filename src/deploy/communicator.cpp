#include "deploy/communicator.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "coll/language/arithmetic.hpp"
#include "deploy/recent.hpp"

namespace tutti::deploy {
namespace {

// MPI_UNDEFINED for those of another job.
std::vector<int> world_ranks(Handle comm, int count, decltype(real.MPI_Comm_group) get_group) {
  Handle group;
  Handle everyone;
  get_group(comm, &group);
  real.MPI_Comm_group(real.MPI_COMM_WORLD, &everyone);
  std::vector<int> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  std::vector<int> translated(count);
  real.MPI_Group_translate_ranks(group, count, ranks.data(), everyone, translated.data());
  real.MPI_Group_free(&group);
  real.MPI_Group_free(&everyone);
  return translated;
}

// The library may give a freed communicator's handle to a new one.
std::atomic<std::uint64_t> communicators_freed;

struct Found {
  Communicator* communicator;
  std::uint64_t freed_until_then;
};
[[gnu::tls_model("initial-exec")]] thread_local Recent<Found> recent_communicators;

using Attribute = std::shared_ptr<Communicator>;

int delete_attribute(Handle, int, void* attribute, void*) {
  ++communicators_freed;
  delete static_cast<Attribute*>(attribute);
  return real.MPI_SUCCESS;
}

}  // namespace

int copy_no_attribute(Handle, int, void*, void*, void*, int* is_copied) {
  *is_copied = 0;
  return real.MPI_SUCCESS;
}

Communicator::Communicator(const World& world, Handle handle) : world_(world), handle_(handle) {
  int is_inter = 0;
  real.MPI_Comm_rank(handle, &rank_);
  real.MPI_Comm_size(handle, &size_);
  real.MPI_Comm_test_inter(handle, &is_inter);
  is_inter_ = is_inter != 0;
  counts_calls_ = rank_ == 0;
  if (is_inter_ && counts_calls_)
    counts_calls_ = world.rank() > world_ranks(handle, 1, real.MPI_Comm_remote_group).front();
}

bool Communicator::is_within_world() {
  if (!is_within_world_) {
    members_ = world_ranks(handle_, size_, real.MPI_Comm_group);
    is_within_world_ = std::ranges::count(members_, real.MPI_UNDEFINED) == 0;
  }
  return *is_within_world_;
}

const std::shared_ptr<Channel>& Communicator::channel(Carriers& carriers) {
  if (!channel_) channel_ = std::make_shared<Channel>(carriers, handle_, size_);
  return channel_;
}

const coll::Layout& Communicator::layout() const {
  if (!layout_) layout_ = world_.lay_out(members_);
  return *layout_;
}

bool Communicator::learn_topology() {
  if (has_topology_) return *has_topology_;
  int kind = real.MPI_UNDEFINED;
  real.MPI_Topo_test(handle_, &kind);
  has_topology_ = kind != real.MPI_UNDEFINED;
  is_cartesian_ = kind == real.MPI_CART;

  // One more than is needed, since a library may refuse a null array.
  const auto room_for = [](int count) { return std::vector<int>(count + 1); };
  if (kind == real.MPI_DIST_GRAPH) {
    int in = 0;
    int out = 0;
    int is_weighted = 0;
    real.MPI_Dist_graph_neighbors_count(handle_, &in, &out, &is_weighted);
    sources_ = room_for(in);
    destinations_ = room_for(out);
    real.MPI_Dist_graph_neighbors(handle_, in, sources_.data(), room_for(in).data(), out,
                                  destinations_.data(), room_for(out).data());
    sources_.pop_back();
    destinations_.pop_back();
    std::ranges::replace(sources_, real.MPI_PROC_NULL, no_neighbor);
    std::ranges::replace(destinations_, real.MPI_PROC_NULL, no_neighbor);
  } else if (kind == real.MPI_GRAPH) {
    int ranks = 0;
    int edges = 0;
    real.MPI_Graphdims_get(handle_, &ranks, &edges);
    edge_ends_.resize(ranks);
    edges_ = room_for(edges);
    real.MPI_Graph_get(handle_, ranks, edges, edge_ends_.data(), edges_.data());
  } else if (is_cartesian_) {
    int axes = 0;
    real.MPI_Cartdim_get(handle_, &axes);
    sides_ = is_periodic_ = room_for(axes);
    real.MPI_Cart_get(handle_, axes, sides_.data(), is_periodic_.data(), room_for(axes).data());
    sides_.pop_back();
  }
  if (knows_whole_graph()) sources_ = destinations_ = neighbors_of(rank_);
  return *has_topology_;
}

// In a mesh the last coordinate changes fastest.
std::vector<int> Communicator::neighbors_of(int rank) const {
  if (!is_cartesian_) {
    return {edges_.begin() + (rank == 0 ? 0 : edge_ends_[rank - 1]),
            edges_.begin() + edge_ends_[rank]};
  }
  std::vector<int> neighbors;
  int stride = size_;
  for (std::size_t axis = 0; axis < sides_.size(); ++axis) {
    const int side = sides_[axis];
    stride /= side;
    const int here = rank / stride % side;
    for (const int there : {here - 1, here + 1}) {
      const bool exists = is_periodic_[axis] || (there >= 0 && there < side);
      neighbors.push_back(exists ? rank + (coll::wrap(there, side) - here) * stride : no_neighbor);
    }
  }
  return neighbors;
}

std::vector<int> Communicator::sources(int rank) const {
  return rank == rank_ ? sources_ : neighbors_of(rank);
}

std::vector<int> Communicator::destinations(int rank) const {
  return rank == rank_ ? destinations_ : neighbors_of(rank);
}

Communicators::Communicators(const World& world, Carriers& carriers)
    : world_(world), everyone_(std::make_shared<Communicator>(world, real.MPI_COMM_WORLD)) {
  everyone_->set_channel(std::make_shared<Channel>(carriers));
  real.MPI_Comm_create_keyval(reinterpret_cast<void*>(copy_no_attribute),
                              reinterpret_cast<void*>(delete_attribute), &keyval_, nullptr);
}

Communicators::~Communicators() {
  real.MPI_Comm_free_keyval(&keyval_);
}

Communicator* Communicators::find_other(Handle handle) {
  const std::uint64_t freed = communicators_freed;
  const Found* const found = recent_communicators.find(handle);
  if (found && found->freed_until_then == freed) return found->communicator;
  Communicator* const communicator = ask_library(handle);
  recent_communicators.keep(handle, {communicator, freed});
  return communicator;
}

Communicator* Communicators::ask_library(Handle handle) {
  if (handle == real.MPI_COMM_NULL || handle == Handle()) return nullptr;
  Attribute* attribute = nullptr;
  int is_known = 0;
  if (real.MPI_Comm_get_attr(handle, keyval_, &attribute, &is_known) != real.MPI_SUCCESS)
    return nullptr;
  if (!is_known) {
    attribute = new Attribute(std::make_shared<Communicator>(world_, handle));
    real.MPI_Comm_set_attr(handle, keyval_, attribute);
  }
  return attribute->get();
}

}  // namespace tutti::deploy

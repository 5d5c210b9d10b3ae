#include "deploy/channel.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "coll/language/strand.hpp"

namespace tutti::deploy {
namespace {

constexpr int tags_in_slot = Carriers::ways * coll::Strand::lanes;

// A library with few tags needs several communicators for these.
constexpr int wanted_slots = 1 << 14;
constexpr int most_carriers = 32;

int largest_tag() {
  int* bound = nullptr;
  int has_bound = 0;
  real.MPI_Comm_get_attr(real.MPI_COMM_WORLD, real.MPI_TAG_UB, &bound, &has_bound);
  return *bound;
}

Handle private_copy(Handle comm) {
  Handle copy;
  real.MPI_Comm_dup(comm, &copy);
  real.MPI_Comm_set_errhandler(copy, real.MPI_ERRORS_RETURN);
  return copy;
}

std::vector<Handle> private_worlds(int slots_in_each) {
  std::vector<Handle> worlds(std::min((wanted_slots - 1) / slots_in_each + 1, most_carriers));
  for (Handle& world : worlds)
    world = private_copy(real.MPI_COMM_WORLD);
  return worlds;
}

}  // namespace

int Numbers::take() {
  const std::lock_guard lock(mutex_);
  if (free_.empty() && next_ == bound_) {
    throw InputError("this MPI has tags for only {} communicators and persistent collectives",
                     bound_);
  }
  if (free_.empty()) return next_++;
  const int number = free_.back();
  free_.pop_back();
  return number;
}

void Numbers::give_back(int number) {
  const std::lock_guard lock(mutex_);
  free_.push_back(number);
}

Carriers::Carriers()
    : slots_in_each_(static_cast<int>((largest_tag() + 1L) / tags_in_slot)),
      worlds_(private_worlds(slots_in_each_)),
      self_(private_copy(real.MPI_COMM_SELF)),
      slots_(slots_in_each_ * static_cast<int>(worlds_.size())),
      tags_of_self_(largest_tag()) {
  tags_of_self_.take();
}

Carriers::~Carriers() {
  real.MPI_Comm_free(&self_);
  for (Handle& world : worlds_)
    real.MPI_Comm_free(&world);
}

Carriers::Envelope Carriers::envelope(int slot, int way, int lane) const {
  return {worlds_[slot / slots_in_each_],
          slot % slots_in_each_ * tags_in_slot + way * coll::Strand::lanes + lane};
}

Channel::Channel(Carriers& carriers) : carriers_(carriers), own_slot_(carriers.slots().take()) {}

Channel::Channel(Carriers& carriers, Handle comm, int ranks) : Channel(carriers) {
  slots_.resize(ranks);
  real.MPI_Iallgather(&own_slot_, 1, real.MPI_INT, slots_.data(), 1, real.MPI_INT, comm,
                      &learning_slots_);
}

// All messages to this rank have been received, so the slot may serve again at once.
Channel::~Channel() {
  if (learning_slots_ != real.MPI_REQUEST_NULL)
    real.MPI_Wait(&learning_slots_, real.MPI_STATUS_IGNORE);
  carriers_.slots().give_back(own_slot_);
}

// Collectives with the same tags run one after the other, so their messages match in order.
bool Channel::may_begin(std::uint64_t sequence) {
  if (learning_slots_ != real.MPI_REQUEST_NULL) {
    int has_learnt = 0;
    real.MPI_Test(&learning_slots_, &has_learnt, real.MPI_STATUS_IGNORE);
    if (!has_learnt) return false;
  }
  return ended_[sequence % Carriers::ways] == sequence / Carriers::ways;
}

}  // namespace tutti::deploy

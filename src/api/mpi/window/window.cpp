#include "api/mpi/window/window.hpp"

#include <vector>

#include "api/mpi/collective/internal.hpp"
#include "api/mpi/comm/creation.hpp"
#include "api/mpi/comm/details.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/window/heap_blocks.hpp"
#include "api/mpi/window/hints.hpp"

namespace tutti::mpi {
namespace {

// The oldest first. Making a window synchronises its ranks, so they all have the same order.
struct OpenWindows {
  std::vector<Window*> all;
};

// A window's errors are fatal at first, whatever its parent's are.
Ref<Communicator> window_communicator(Communicator& parent) {
  require_intra(parent);
  Ref<Communicator> comm = duplicate(parent);
  if (comm->find_details()) comm->details().error_handler = {};
  return comm;
}

}  // namespace

Window::Window(Communicator& parent, Flavor flavor, const Segment& segment, const Info& hints)
    : comm_(window_communicator(parent)),
      memory_(flavor, provide(flavor, segment, hints)),
      origin_(*comm_),
      target_(*comm_, memory_),
      epochs_(*comm_, flavor, origin_, target_) {
  if (hints.size() > 0) keep_window_hints(comm_->details().hints, hints);
  comm_->process().local<OpenWindows>().all.push_back(this);
  synchronize(*comm_);
}

Segment Window::provide(Flavor flavor, Segment segment, const Info& hints) {
  if (flavor == Flavor::shared) {
    shared_.emplace(*comm_, segment.bytes, segment.unit, window_alignment(hints));
    return shared_->of(comm_->rank());
  }
  if (flavor == Flavor::allocate) {
    allocated_ = zeroed_block(segment.bytes, window_alignment(hints));
    if (!allocated_) fail(ErrorClass::no_mem, "cannot allocate {} bytes", segment.bytes);
    segment.base = allocated_.get();
  }
  return segment;
}

Segment Window::segment_of(int rank) const {
  if (shared_) return shared_->of(rank);
  if (memory_.flavor() == Flavor::dynamic) {
    fail(ErrorClass::rma_flavor, "the window is dynamic, and has no segments to ask for");
  }
  if (comm_->rank() == (rank == proc_null ? 0 : rank)) return memory_.segment();
  return {.unit = memory_.segment().unit};
}

void Window::close() {
  epochs_.warn_if_open();
  origin_.complete(Origin::all_targets);
  synchronize(*comm_);
  target_.stop();
  std::erase(comm_->process().local<OpenWindows>().all, this);
}

void close_windows(Process& process) {
  const OpenWindows* open = process.find_local<OpenWindows>();
  while (open && !open->all.empty()) {
    open->all.front()->close();
  }
}

}  // namespace tutti::mpi

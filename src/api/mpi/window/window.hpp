#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "api/mpi/info.hpp"
#include "api/mpi/window/epochs.hpp"
#include "api/mpi/window/shared_segments.hpp"

namespace tutti::mpi {

// One rank's view of a window. It knows nothing of the other ranks' parts, so its size does not
// grow with their number.
class Window : public Object {
 public:
  // All the ranks of `parent` call it. The segment has a base only for Flavor::create.
  Window(Communicator& parent, Flavor flavor, const Segment& segment, const Info& hints);

  // The window's own. It holds the name, attributes, hints and error handler.
  Communicator& comm() const { return *comm_; }

  ExposedMemory& memory() { return memory_; }
  Origin& origin() { return origin_; }
  Epochs& epochs() { return epochs_; }

  // MPI_Win_shared_query. It is empty if loads and stores cannot reach it.
  Segment segment_of(int rank) const;

  // All the ranks call it, and no other call may follow.
  void close();

 private:
  Segment provide(Flavor flavor, Segment segment, const Info& hints);

  Ref<Communicator> comm_;
  std::shared_ptr<std::byte> allocated_;
  std::optional<SharedSegments> shared_;
  ExposedMemory memory_;
  Origin origin_;
  Target target_;
  Epochs epochs_;
};

// For MPI_Finalize: a rank must not end while others may still reach into its memory.
void close_windows(Process& process);

}  // namespace tutti::mpi

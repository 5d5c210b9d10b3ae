// Whether a collective's buffers overlap each other, or those of other operations.

#include <algorithm>

#include "api/mpi/collective/operation.hpp"
#include "api/mpi/process.hpp"

namespace tutti::mpi {

std::int64_t Operation::unit_bytes() const {
  return arrangement_.reduction ? arrangement_.reduction->type().size() : 1;
}

bool Operation::reads_its_output() const {
  return arrangement_.in_place || arrangement_.input.is_copy_on_purpose();
}

Buffers Operation::buffers() const {
  const Arrangement& given = arrangement_;
  const Neighbours around = given.among_neighbors ? neighbours(communicator()) : Neighbours();
  if (given.use == Output::read) return {.read = given.output.footprint(unit_bytes(), {})};
  Buffers buffers;
  if (!reads_its_output()) buffers.read = given.input.footprint(unit_bytes(), around.destinations);
  if (given.use != Output::discarded)
    buffers.written = given.output.footprint(unit_bytes(), around.sources);
  return buffers;
}

void Operation::check_buffers() const {
  if (channel_.control) return;
  Process& process = communicator().process();
  if (process.job().is_strict()) [[unlikely]]
    return mpi::check_buffers(process, buffers());

  const Arrangement& given = arrangement_;
  if (given.in_place || given.among_neighbors) return;
  if (given.input.plainly_overlaps(given.output, unit_bytes()) &&
      !process.job().is_folded(given.output.address()))
    process.job().warn("the send and receive buffers overlap; use MPI_IN_PLACE");
}

void Operation::borrow_buffers() {
  if (!is_strict(communicator()) || channel_.control) return check_buffers();
  Buffers lent = buffers();
  // The program may fill the blocks beyond the edge of a mesh meanwhile, which a copy would undo.
  if (arrangement_.among_neighbors &&
      std::ranges::count(neighbours(communicator()).sources, proc_null) > 0) {
    mpi::check_buffers(communicator().process(), lent);
    lent.written = {};
  }
  if (!borrow(lent).guards_writes()) return;
  arrangement_.output.use_copy(unit_bytes());
  arrangement_.use = Output::partly_written;
  call_.output = arrangement_.output.blocks();
}

}  // namespace tutti::mpi

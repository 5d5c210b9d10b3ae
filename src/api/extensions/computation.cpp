#include <tutti.h>

#include "api/abi/runtime.hpp"
#include "api/extensions/configuration.hpp"

namespace tutti::extensions {
namespace {

void charge(kernel::Work work) {
  const abi::Exclusive exclusive;
  mpi::Process* const process = abi::current_process;
  if (!process || !(work.amount > 0)) return;
  process->enter({});
  process->port().compute(work);
  process->leave();
}

}  // namespace
}  // namespace tutti::extensions

using namespace tutti;

void tutti_compute_flops(double flops) {
  extensions::charge({flops, kernel::Work::flops});
}

void tutti_compute_seconds(double seconds) {
  extensions::charge({seconds, kernel::Work::host_seconds});
}

void tutti_compute_real_seconds(double seconds) {
  if (seconds < extensions::configuration.shortest_seconds) return;
  extensions::charge({seconds, kernel::Work::real_seconds});
}

void tutti_pause_measuring() {
  const abi::Exclusive exclusive;
  if (abi::current_process) abi::current_process->port().enter({});
}

void tutti_resume_measuring() {
  const abi::Exclusive exclusive;
  if (!abi::current_process) return;
  abi::current_process->enter({});
  abi::current_process->leave();
}

// SMPI's names, as Fortran calls them.
#pragma GCC visibility push(default)
extern "C" {
void smpi_execute_flops_(const double* flops) {
  tutti_compute_flops(*flops);
}
void smpi_execute_flops_benched_(const double* flops) {
  tutti_compute_flops(*flops);
}
void smpi_execute_(const double* seconds) {
  tutti_compute_real_seconds(*seconds);
}
void smpi_execute_benched_(const double* seconds) {
  tutti_compute_seconds(*seconds);
}
}
#pragma GCC visibility pop

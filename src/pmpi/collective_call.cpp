#include "pmpi/collective_call.hpp"

#include "pmpi/library.hpp"

namespace tutti::pmpi {

int call_library(const CollectiveCall& call) {
  switch (call.collective) {
#include "collective_calls.inc"
  }
  return real.MPI_ERR_ARG;
}

}  // namespace tutti::pmpi

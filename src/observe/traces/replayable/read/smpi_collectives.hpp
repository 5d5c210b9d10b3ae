#pragma once

#include "coll/language/call.hpp"
#include "observe/traces/replayable/read/smpi_fields.hpp"

namespace tutti::trace {

// Completes a call that has its collective and peers, and gives the flops that follow it.
// `recorded` says that SMPI wrote the line, and so that it may have its recorder's slips.
double read_smpi_collective(SmpiFields& fields, bool recorded, coll::Call& call);

}  // namespace tutti::trace

#pragma once

// The start and the end of a recording, which all ranks go through together.

#include "frontends/record/recorder.hpp"

namespace tutti::record {

// After MPI_Init, with its result, which it gives back. The recording ends within MPI_Finalize.
int start_recording(int result);

// For a program that uses sessions. It says so once.
void warn_if_too_early(const char* function);

}  // namespace tutti::record

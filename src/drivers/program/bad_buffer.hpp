#pragma once

#include <cstdint>

#include "kernel/kernel.hpp"
#include "observe/diagnosis/glossary.hpp"

// What to add to the report of a crash at an address that MPI could not reach.
namespace tutti::drivers {

// Safe in a signal handler.
void report_bad_access_in_mpi();

// It happened while a message was copied, perhaps long after the call that was given its buffer.
struct BadBuffer {
  kernel::Rank rank = 0;
  bool was_writing = false;
  std::uint64_t bytes = 0;
};

// Its first line is safe in a signal handler, and the rest needs a sound heap.
void report_bad_buffer(const BadBuffer& buffer, const kernel::Kernel& kernel,
                       const observe::Glossary& glossary);

}  // namespace tutti::drivers

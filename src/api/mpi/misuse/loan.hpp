#pragma once

// A strict run's watch over the buffers that a program gives to MPI.

#include <cstdint>
#include <memory>

#include "api/mpi/job.hpp"
#include "api/mpi/misuse/footprint.hpp"

namespace tutti::mpi {

class Claims;
class Process;

// What one call does to the program's memory.
struct Buffers {
  Footprint read;
  Footprint written;
};

// For a call that is done with them when it returns. Warns if they overlap each other, or those of
// a loan, and fails if they reach outside the program's memory.
void check_buffers(Process& process, const Buffers& buffers);

// Buffers that an operation keeps after its call has returned. The operation must not write to them
// before the loan ends, so that any change is the program's.
class Loan {
 public:
  // Checks the buffers first.
  Loan(Process& process, const Buffers& buffers);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

  // False if there is nothing to write, or only folded memory.
  bool guards_writes() const { return !buffers_.written.empty(); }

  // The operation has written to the buffers after all.
  void accept_writes();

  // At its end. Warns if the program has changed the buffers.
  void check_unchanged() const;

 private:
  Job& job_;
  Culprit call_;
  Buffers buffers_;
  std::shared_ptr<Claims> claims_;
  std::size_t digest_of_read_;
  std::size_t digest_of_written_;
};

}  // namespace tutti::mpi

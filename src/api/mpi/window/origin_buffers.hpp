#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "api/mpi/collective/arguments.hpp"
#include "api/mpi/datatype/message_buffer.hpp"
#include "api/mpi/misuse/loan.hpp"

namespace tutti::mpi {

// In a strict run, the buffers of a rank's accesses to a window. They are on loan until a call
// completes the access, and only then does a result reach its buffer.
class OriginBuffers {
 public:
  using Ticket = std::pair<int, std::uint64_t>;  // a target, and a number that only grows

  // Either may have no type. Points `landing` at where the result must go meanwhile.
  Ticket borrow(Process& process, int target, const Elements& operand, const Elements& result,
                ReceiveBuffer& landing);

  std::uint64_t next_number() const { return next_number_; }

  // It may have been given back already.
  void give_back(Ticket ticket);

  // Those with lower numbers, of one target or, if that is negative, of all.
  void give_back_before(std::uint64_t number, int target);

 private:
  struct Borrowed {
    Borrowed(Process& process, const Buffers& buffers) : loan(process, buffers) {}

    Loan loan;
    Elements result;
    TypeRef type;  // null unless the result is held back
    std::vector<std::byte> packed;
  };

  std::map<Ticket, Borrowed> borrowed_;
  std::uint64_t next_number_ = 0;
};

}  // namespace tutti::mpi

#pragma once

// The buffers of buffered sends. A rank has one, and so may each communicator and each session.

#include <cstdint>
#include <deque>
#include <set>

#include "api/mpi/communicator.hpp"
#include "api/mpi/request.hpp"
#include "kernel/port.hpp"

namespace tutti::mpi {

struct BufferSpace {
  void* address = nullptr;
  std::int64_t bytes = 0;
  bool unlimited = false;
};

// It only counts: the data are kept elsewhere. A message takes room until it has been delivered.
class AttachedBuffer : public Object {
 public:
  using Ticket = std::uint64_t;

  AttachedBuffer(kernel::Port& port, BufferSpace space, std::int64_t number)
      : port_(port), space_(space), number_(number) {}

  std::int64_t number() const { return number_; }  // among its rank's, from 1
  const BufferSpace& space() const { return space_; }

  void check_room(std::int64_t bytes) const;
  Ticket take(std::int64_t bytes);
  void give_back(Ticket ticket, std::int64_t bytes);

  // A request that completes when the messages now in it have left.
  kernel::RequestId start_flush();

 private:
  struct Flush {
    Ticket until;
    kernel::RequestId request;
  };

  void end_flushes();

  kernel::Port& port_;
  BufferSpace space_;
  std::int64_t number_;
  std::int64_t taken_ = 0;
  Ticket next_ticket_ = 0;
  std::set<Ticket> held_;
  std::deque<Flush> flushes_;
};

// Whose buffer a call is about: a communicator's or a session's, or else the rank's.
struct BufferOwner {
  BufferOwner(Communicator& comm);
  BufferOwner(Process& process);

  Communicator& blamed;
  Ref<AttachedBuffer>& buffer;
};

void attach_buffer(BufferOwner owner, BufferSpace space);

// These wait for the messages that are in it.
BufferSpace detach_buffer(BufferOwner owner);
void flush_buffer(BufferOwner owner);
Ref<Request> start_buffer_flush(BufferOwner owner);

// The communicator's own, its session's or the rank's. Fails if there is none.
AttachedBuffer& buffer_for(Communicator& comm);

}  // namespace tutti::mpi

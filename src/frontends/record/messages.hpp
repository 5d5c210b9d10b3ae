#pragma once

// Point-to-point communication.

#include "frontends/record/requests.hpp"

namespace tutti::record {

// The arguments of a send or a receive.
struct Message {
  std::int64_t count = 0;
  Handle type;
  int peer = 0;
  int tag = 0;
};

using kernel::SendMode;

int send(Call& call, const Message& message, Handle comm, SendMode mode, Form form,
         Handles request = {});
int receive(Call& call, const Message& message, Handle comm, Form form, Handles request,
            Statuses* status = nullptr);
int exchange(Call& call, const Message& out, const Message& in, Handle comm, Handles request,
             Statuses* status = nullptr);

// `flag` is null for one that blocks, and `matched` unless it takes the message.
int probe(Call& call, int source, int tag, Handle comm, const int* flag, Handles matched,
          Statuses& status);

// Waits for the buffered sends.
int drain(Call& call);

int init_partitioned(Call& call, bool sends, int partitions, Message message, Handle comm,
                     Handles request);
int poll_partition(Call& call, Handle request, const int* flag);

}  // namespace tutti::record

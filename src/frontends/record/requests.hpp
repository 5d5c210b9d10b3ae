#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontends/record/datatypes.hpp"
#include "pmpi/collective_call.hpp"

namespace tutti::record {

using pmpi::Form;

// A send, a receive or a collective, as a trace starts it.
struct Operation {
  std::string line;  // without its request; empty if nothing happens, as with MPI_PROC_NULL
  kernel::Packing before;
  kernel::Packing after;
  std::optional<Datatype> received;  // if what has come must be unpacked
  bool is_buffered = false;
  int wildcard_peers = 0;  // for a receive from any source
  int partitions = 0;      // for a partitioned send
};

// Runs a call that stands for these operations. A blocking call has no request, and a status only
// if it receives; that may be replaced where the program ignores it.
int perform(Call& call, std::span<Operation> operations, Form form, Handles request,
            Statuses* status = nullptr);
inline int perform(Call& call, Operation operation, Form form, Handles request,
                   Statuses* status = nullptr) {
  return perform(call, {&operation, 1}, form, request, status);
}

// For what has happened already.
void start_and_wait(std::string line);

// How a call of the MPI_Wait and MPI_Test families tells which requests are complete.
struct Completion {
  const int* flag = nullptr;
  const int* index = nullptr;
  const int* count = nullptr;
  const int* indices = nullptr;
  bool polls = false;
  bool keeps = false;  // the requests stay active
};

int complete(Call& call, int count, Handles requests, Statuses& statuses, Completion how);
int start_requests(Call& call, int count, Handles requests);
int mark_ready(Call& call, Handle request, int partitions);
int cancel(Call& call, Handles request);
int free_request(Call& call, Handles request);

// A matched probe starts the receive, and a later call takes it over. Until then, `after` has
// the size of the message.
void keep_message(Handle message, Operation receive);
int receive_message(Call& call, Handle type, Handles message, Handles request);

// Gives the library room for a status that the program ignores, as long as this lives.
class StatusRoom {
 public:
  explicit StatusRoom(Statuses* statuses, int count = 1);
  StatusRoom(const StatusRoom&) = delete;
  StatusRoom& operator=(const StatusRoom&) = delete;

 private:
  pmpi::Status one_;
  std::vector<pmpi::Status> many_;
};

}  // namespace tutti::record

#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/mpi/datatype/message_buffer.hpp"
#include "api/mpi/window/channel.hpp"
#include "api/mpi/window/command.hpp"
#include "api/mpi/window/origin_buffers.hpp"
#include "exec/window/origin.hpp"

namespace tutti::mpi {

// A command with all that goes with it.
struct RemoteCall {
  int target = 0;
  Command command;
  std::vector<std::int64_t> pattern_words;
  SendBuffer operand;
  ReceiveBuffer result;
  kernel::Packing of_operand;
  kernel::Packing of_result;

  // As the program gave them, for the checks. Those that the call lacks have no type.
  Elements given_operand;
  Elements given_result;
  const Datatype* target_type = nullptr;
};

// A rank as an origin of a window, with the program's buffers.
class Origin {
 public:
  static constexpr int all_targets = exec::all_targets;

  explicit Origin(Communicator& comm) : comm_(comm), commands_(channel_of_window(comm)) {}

  // If `tracked`, gives a request that completes when the program may use its buffers again.
  std::optional<kernel::RequestId> issue(RemoteCall call, bool tracked = false);

  void wait_for_replies(int target) { flush(target, false); }

  // These also hand the buffers back to the program.
  void complete(int target) { flush_and_give_back(target, false); }
  void complete_locally(int target) { flush_and_give_back(target, true); }

  OriginBuffers& buffers() { return buffers_; }

 private:
  struct CallBuffers {
    SendBuffer sent;
    ReceiveBuffer fetched;

    kernel::Region operand() const { return sent.region(); }
    kernel::Region result() const { return fetched.region(); }
    void deliver(std::uint64_t bytes) { fetched.deliver(bytes); }
    bool runs_program_code() const { return fetched.is_staged(); }
  };

  void wait(std::optional<kernel::RequestId> request);
  void flush(int target, bool local);
  void flush_and_give_back(int target, bool local);

  Communicator& comm_;
  exec::WindowOrigin<CallBuffers> commands_;
  OriginBuffers buffers_;
};

}  // namespace tutti::mpi

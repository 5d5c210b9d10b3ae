#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "api/mpi/window/channel.hpp"
#include "api/mpi/window/command.hpp"
#include "api/mpi/window/exposed_memory.hpp"
#include "api/mpi/window/lock_queue.hpp"
#include "api/mpi/window/races.hpp"
#include "exec/executor.hpp"

namespace tutti::mpi {

// A rank as the target of a window. It serves in progress tasks, whatever its program is doing, and
// each origin's commands in their order.
class Target final : kernel::ProgressTask {
 public:
  Target(Communicator& comm, const ExposedMemory& memory);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  // Once no more commands will come. It must be called before the object goes.
  void stop();

  // Fails if a target has refused one of this rank's commands since the last call.
  void report_refusal();

  // Null unless the run is strict.
  Races* races() const { return races_.get(); }

 private:
  struct Task final : kernel::ProgressTask {
    Task(Target& server, int from, const Command& asked)
        : target(server), origin(from), command(asked) {}
    void resume() override;
    bool runs_program_code() const override { return target.runs_program_code(); }

    Target& target;
    int origin;
    Command command;
    kernel::RequestId request{};
    bool arrived = false;
    bool awaits_lock = false;
  };

  void resume() override;

  // A command on a dynamic window may span arrays, which lie as usual only while the rank runs.
  bool runs_program_code() const override { return memory_.flavor() == Flavor::dynamic; }

  bool listen();
  void accept(int origin);
  void serve(int origin);
  void run_ready_tasks(int origin);
  void run(const Task& task);

  WindowChannel channel_;
  const exec::Locator& locator_;
  const ExposedMemory& memory_;
  Command incoming_;
  kernel::RequestId listening_{};
  std::optional<kernel::RequestId> stopped_;
  std::unordered_map<int, std::list<Task>> tasks_;  // by origin, of those that have any
  LockQueue lock_;
  std::string refusal_;
  std::unique_ptr<Races> races_;
};

}  // namespace tutti::mpi

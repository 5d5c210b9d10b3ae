#pragma once

#include <memory>
#include <string>

#include "api/mpi/window/channel.hpp"
#include "api/mpi/window/command.hpp"
#include "api/mpi/window/exposed_memory.hpp"
#include "api/mpi/window/races.hpp"
#include "exec/executor.hpp"
#include "exec/window/target.hpp"

namespace tutti::mpi {

// A rank as the target of a window, with the program's memory.
class Target final : exec::WindowTarget<Command> {
 public:
  Target(Communicator& comm, const ExposedMemory& memory);

  // Once no more commands will come. It must be called before the object goes.
  void stop();

  // Fails if a target has refused one of this rank's commands since the last call.
  void report_refusal();

  // Null unless the run is strict.
  Races* races() const { return races_.get(); }

 private:
  // A command on a dynamic window may span arrays, which lie as usual only while the rank runs.
  bool runs_program_code() const override { return memory_.flavor() == Flavor::dynamic; }

  bool admit(Command& command, int origin) override;
  void carry_out(const Command& command, int origin) override;

  Communicator& comm_;
  const exec::Locator& locator_;
  const ExposedMemory& memory_;
  std::string refusal_;
  std::unique_ptr<Races> races_;
};

}  // namespace tutti::mpi

#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "drivers/program/processes/blocked_ranks.hpp"
#include "drivers/program/processes/launcher.hpp"
#include "drivers/program/processes/port_server.hpp"
#include "drivers/program/processes/remote_memory.hpp"
#include "drivers/program/program_driver.hpp"
#include "drivers/program/shared_numbers.hpp"
#include "os/processes/merged_output.hpp"
#include "os/processes/processes.hpp"

namespace tutti::drivers {

// A run whose ranks are processes. This process starts them, holds the kernel, and gives the baton
// to the rank whose turn it is.
class Coordinator final : public ProgramDriver, os::Processes::Listener {
 public:
  // Throws InputError.
  Coordinator(const scenario::Scenario& given, char** command);

 private:
  struct Player {
    bool has_had_turn = false;  // perhaps before it was spawned
    bool has_run = false;
    bool within_mpi = false;
    bool may_knock = false;
    kernel::Address exit_call = 0;
  };

  void take_turns() override;
  void take_turn(kernel::Turn turn) override;
  sim::Time next_look() override { return blocked_.next_look(kernel().now()); }
  bool look_outside() override;
  void stop_ranks() override;
  std::vector<observe::CollectiveUse> collectives() const override { return collectives_; }
  std::vector<kernel::Rank> blocked_ranks() const override { return blocked_.ranks(); }
  int started_ranks() const override { return launcher_.started(); }
  int workers() const override;
  bool awaits_real_world() const override { return blocked_.await_world(); }

  void printed(int rank, int stream, std::string_view text) override {
    output_.add(rank, stream, text);
  }
  void departed(const os::Departure& departure) override;
  void still_waiting() override;

  bool look_at_blocked();
  bool wait_for_blocked();
  void remark_on_long_wait();
  void admit(kernel::Rank rank);
  bool may_be_rescued();
  bool admit_knocking(double real_seconds);
  void serve(kernel::Rank rank);
  void perform(kernel::Rank rank, Call call);
  void count_collective();
  void spawn();
  void note_departures();

  char** command_;
  std::string encoded_options_;
  os::Packet calls_;
  std::vector<os::Packet> orders_;
  os::MergedOutput output_;
  std::unique_ptr<os::Processes> processes_;
  Launcher launcher_{scenario(), *processes_};
  RemoteMemory memory_{*processes_, orders_};
  PortServer server_{kernel(), code(), calls_, orders_};
  std::vector<Player> players_;
  BlockedRanks blocked_;
  std::optional<double> idle_since_;  // the real time since which only blocked ranks have run
  bool has_remarked_ = false;
  std::vector<os::Departure> departures_;
  SharedNumbers numbers_;
  std::optional<kernel::Rank> served_;  // the rank that has the baton
  std::vector<observe::CollectiveUse> collectives_;
};

}  // namespace tutti::drivers

#pragma once

#include <memory>
#include <span>
#include <string>

#include "os/crash.hpp"
#include "os/processes/file.hpp"
#include "os/processes/shared_area.hpp"
#include "os/processes/spinner.hpp"

namespace tutti::os {

// A rank's end of the shared area. Every process that the rank's command starts has one, and the
// first to use MPI takes it.
class Line {
 public:
  // Null unless the environment says that this process belongs to a rank of a run that is alive.
  static std::unique_ptr<Line> find();

  int rank() const { return rank_; }
  const std::string& host_name() const { return host_name_; }
  std::string path_of(int coordinators_descriptor) const;
  std::string coordinators_directory() const;
  bool is_taken() const { return slot_.taken; }

  // False if another process was first. Otherwise it waits for the rank's first turn and packet,
  // and no program that this process starts will belong to the run. Throws InputError.
  bool take(Packet& first);

  // Hands the baton to the coordinator with one packet, and waits to get it back with another.
  // Waits of one kind take about as long as each other, and share a spinner.
  void exchange(Packet& outgoing, Packet& incoming, Spinner& spinner);

  // The same in two halves, between which the rank computes on a worker. `streaming` is the part of
  // its `seconds` in which it will wait for memory. The packet must fit the mailbox.
  int workers() const { return area_.workers; }
  void set_out(Packet& outgoing, double seconds, double streaming);
  void come_home(Packet& incoming, Spinner& spinner);

  // Asks for a turn. Any thread may, at any time.
  void knock();

  // Sleeps until the coordinator says for how many milliseconds the rank has kept the baton.
  std::uint32_t await_reminder() { return sleep_until_reminded(slot_); }

  // For the report of a crash: whether the calling thread is inside MPI, and the size of the buffer
  // that it copies for the coordinator, or 0.
  void tell_mpi_by(bool (*is_in_mpi)()) { is_in_mpi_ = is_in_mpi; }
  void note_copy(std::uint64_t bytes) { slot_.last_words.bytes_in_copy = bytes; }

  // True for one rank of the run, once.
  bool is_first_to_spin() { return !area_.some_rank_spins.exchange(true); }

  std::span<std::byte> bounce_buffer() { return area_.bounce_buffer; }
  auto& experience() { return area_.experience; }

 private:
  Line(std::shared_ptr<std::byte> memory, int rank, std::string host_name);

  bool pass(Spinner& spinner);
  void await_baton();
  void wake_coordinator();
  void note_crash(const Crash& crash);

  std::shared_ptr<std::byte> memory_;
  SharedArea& area_;
  RankSlot& slot_;
  int rank_;
  std::string host_name_;
  bool (*is_in_mpi_)() = nullptr;
  int workers_taken_ = 0;
  File doorbell_;
  File lifeline_;
  std::unique_ptr<CrashHandler> crash_handler_;
};

// Writes what the C library holds back for standard output, unless another thread is at it.
void flush_standard_output();

}  // namespace tutti::os

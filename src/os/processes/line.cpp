#include "os/processes/line.hpp"

#include <fcntl.h>
#include <stdio_ext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "base/code/backtrace.hpp"
#include "os/date.hpp"
#include "os/memory.hpp"
#include "os/program.hpp"
#include "os/workers/workers.hpp"

namespace tutti::os {

std::unique_ptr<Line> Line::find() {
  const char* const path = std::getenv(area_variable);
  const char* const rank = std::getenv(rank_variable);
  const char* const host = std::getenv(host_variable);
  if (path == nullptr || rank == nullptr || host == nullptr) return nullptr;

  // The variables may have outlived their run, and its process id now be another's.
  std::error_code unknown;
  if (!std::filesystem::read_symlink(path, unknown).string().starts_with("/memfd:tutti"))
    return nullptr;
  std::shared_ptr<std::byte> memory = map_shared(path);
  if (!memory) return nullptr;
  return std::unique_ptr<Line>(new Line(std::move(memory), std::atoi(rank), host));
}

Line::Line(std::shared_ptr<std::byte> memory, int rank, std::string host_name)
    : memory_(std::move(memory)),
      area_(*reinterpret_cast<SharedArea*>(memory_.get())),
      slot_(area_.slot(rank)),
      rank_(rank),
      host_name_(std::move(host_name)) {
  start_date = area_.date;
}

std::string Line::path_of(int coordinators_descriptor) const {
  return path_of_descriptor(area_.coordinator, coordinators_descriptor);
}

std::string Line::coordinators_directory() const {
  return "/proc/" + std::to_string(area_.coordinator) + "/cwd";
}

bool Line::take(Packet& first) {
  if (slot_.taken.exchange(true)) return false;
  const auto open_pipe = [this](int descriptor, int mode) {
    return File(open(path_of(descriptor).c_str(), mode | O_NONBLOCK | O_CLOEXEC), "reach tutti");
  };
  // A wrapper may have put this process in a group of its own.
  lifeline_ = open_pipe(area_.lifeline, O_RDONLY);
  die_with(lifeline_.descriptor(), getpgrp() == getpid() ? -getpid() : getpid());
  doorbell_ = open_pipe(area_.doorbell, O_WRONLY);
  unsetenv(area_variable);
  stop_preloading();
  if (CrashHandler::is_needed())
    crash_handler_ = std::make_unique<CrashHandler>([this](auto& crash) { note_crash(crash); });

  await_baton();
  Spinner spinner;
  return area_.mailbox.receive(first, [&] { return pass(spinner); });
}

void Line::exchange(Packet& outgoing, Packet& incoming, Spinner& spinner) {
  const int error = errno;
  if (slot_.baton == Baton::dismissed) raise(SIGKILL);
  area_.mailbox.exchange(outgoing, incoming, [&] { return pass(spinner); });
  errno = error;
}

void Line::set_out(Packet& outgoing, double seconds, double streaming) {
  const int error = errno;
  if (slot_.baton == Baton::dismissed) raise(SIGKILL);
  area_.mailbox.post(outgoing);
  slot_.baton = Baton::with_coordinator;
  wake_coordinator();

  const double share_of_memory = streaming / Workers::most_streams(workers());
  workers_taken_ = std::max(static_cast<int>(share_of_memory * workers()), 1);
  constexpr double others_in_line = 16;
  take_workers(area_, workers_taken_, 1 + others_in_line * seconds);
  errno = error;
}

void Line::come_home(Packet& incoming, Spinner& spinner) {
  const int error = errno;
  release_workers(area_, workers_taken_);
  await_baton();
  area_.mailbox.receive(incoming, [&] { return pass(spinner); });
  errno = error;
}

bool Line::pass(Spinner& spinner) {
  slot_.baton = Baton::with_coordinator;
  wake_coordinator();
  spinner.spin_until([this] { return slot_.baton != Baton::with_coordinator; });
  await_baton();
  return true;
}

void Line::await_baton() {
  sleep_until_baton(slot_);
  if (slot_.baton == Baton::dismissed) raise(SIGKILL);
}

void Line::knock() {
  slot_.knocks = true;
  area_.some_rank_knocks = true;
  wake_coordinator();
}

void Line::wake_coordinator() {
  if (area_.coordinator_asleep) std::ignore = write(doorbell_.descriptor(), "", 1);
}

// The stack pointer itself has left the stack, or is about to.
void Line::note_crash(const Crash& crash) {
  const Range near_top{crash.stack_pointer - page_size, 16 * page_size};
  slot_.last_words.stack_overflowed = crash.signal == SIGSEGV && near_top.holds(crash.address);
  slot_.last_words.faulted_in_mpi = crash.is_bad_access() && is_in_mpi_ != nullptr && is_in_mpi_();
  slot_.last_words.was_writing = crash.was_writing;
  flush_standard_output();
  if (crash.out_of_memory) exit_at_address_space_limit();
  if (area_.some_rank_crashes.exchange(true)) return;

  static SharedArea& area = area_;
  slot_.last_words.has_backtrace = true;
  trace_interrupted_calls([](std::string_view lines) {
    const std::span<char> room = std::span(area.backtrace).subspan(area.backtrace_size);
    area.backtrace_size += lines.copy(room.data(), room.size());
  });
}

void flush_standard_output() {
  if (__fpending(stdout) == 0 || ftrylockfile(stdout) != 0) return;
  fflush_unlocked(stdout);
  funlockfile(stdout);
}

}  // namespace tutti::os

// The start of each process that a rank's command leads to: a shell, an interpreter, or the MPI
// program itself. The first of them to use MPI joins the run.

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "api/abi/runtime.hpp"
#include "base/input_error.hpp"
#include "drivers/program/processes/member.hpp"
#include "frontends/loader/load.hpp"
#include "os/gpu_libraries.hpp"
#include "os/inspect.hpp"
#include "os/program.hpp"
#include "os/real.hpp"
#include "os/world.hpp"
#include "report/report.hpp"
#include "scenario/option_table.hpp"

namespace tutti::drivers {
namespace {

void sleep_in_real_time(sim::Time duration) {
  const timespec length{duration / sim::second, duration % sim::second / sim::nanosecond};
  TUTTI_REAL(nanosleep)(&length, nullptr);
}

// The run's files are named from where it was started.
Member* make_member(os::Line& line, os::Packet first) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const fs::path own = fs::current_path(unknown);
  fs::current_path(line.coordinators_directory(), unknown);
  scenario::Scenario scenario = loader::load(scenario::decode(first.get_text()));
  if (scenario.machine->gpus().count > 0) os::require_no_other_cuda();
  auto* const member = new Member(line, std::move(scenario), std::move(first));
  fs::current_path(own, unknown);
  return member;
}

// It is never destroyed: threads and destructors may use it to the last.
class RankProcess final : public abi::Gate, public os::World {
 public:
  explicit RankProcess(std::unique_ptr<os::Line> line) : line_(std::move(line)) {}

  void lock() noexcept override {
    std::call_once(joining_, [this] { join(); });
    member_.load()->mpi_lock().lock();
  }

  void unlock() noexcept override { member_.load()->mpi_lock().unlock(); }

  // Whatever threads do, it never goes back, and a loop of readings moves it. A charged reading
  // gets no tick, since the proof of a spin holds the clock still.
  sim::Time read_clock() override {
    Member* const member = member_;
    const auto [now, is_charged] = member ? member->read_clock() : Member::Reading();
    const sim::Time step = is_charged ? 0 : tick;
    sim::Time least = earliest_reading_;
    while (!earliest_reading_.compare_exchange_weak(least, std::max(least, now) + step)) {
    }
    return std::max(least, now);
  }

  // The program may be waiting for something outside the simulation, such as its own child.
  void sleep(sim::Time duration) override {
    constexpr sim::Time longest_real_sleep = 50'000 * sim::microsecond;
    if (Member* const member = member_) {
      if (duration > 0 && os::has_children())
        sleep_in_real_time(std::min(duration, longest_real_sleep));
      return member->sleep(duration);
    }
    sleep_in_real_time(duration);
    earliest_reading_ += duration;
  }

  sim::Time now() override {
    const Member* const member = member_;
    return member ? member->now() : earliest_reading_.load();
  }

  void charge_command(double seconds, sim::Time start) override {
    if (Member* const member = member_) member->charge_command(seconds, start);
  }

  std::string host_name() override {
    Member::has_read_host_name = true;
    return line_->host_name();
  }

  bool has_host(std::string_view name) override {
    const Member* const member = member_;
    return name == line_->host_name() || (member && member->scenario().has_host(name));
  }

 private:
  static constexpr sim::Time tick = 10 * sim::nanosecond;

  void join() {
    try {
      os::require_no_other_mpi();
      os::Packet first;
      if (!line_->take(first))
        throw InputError("another of its processes has used MPI; a rank runs one MPI program");
      member_ = make_member(*line_, std::move(first));
    } catch (const InputError& error) {
      _exit(report::report_refusal(fmt::format("rank {}: {}", line_->rank(), error.what())));
    }
    on_exit([](int status, void* self) { static_cast<RankProcess*>(self)->leave(status); }, this);
    pthread_atfork(nullptr, nullptr, become_plain_process);
    if (earliest_reading_ > 0) member_.load()->sleep(earliest_reading_);
  }

  void leave(int status) {
    if (abi::gate == this) member_.load()->say_goodbye(status);
  }

  static void become_plain_process() {
    abi::gate = nullptr;
    abi::set_current(nullptr);
    os::world_of_running_rank = nullptr;
  }

  std::unique_ptr<os::Line> line_;
  std::once_flag joining_;
  std::atomic<Member*> member_ = nullptr;
  std::atomic<sim::Time> earliest_reading_ = 0;  // the whole clock, until the process joins
};

}  // namespace
}  // namespace tutti::drivers

void tutti::os::on_process_start() {
  std::unique_ptr<Line> line = Line::find();
  if (!line) return;
  const bool is_outsider = line->is_taken();
  auto* const process = new drivers::RankProcess(std::move(line));
  abi::gate = process;
  if (is_outsider) return;
  world_of_running_rank = process;
  if (is_linked_with_mpi()) const abi::Exclusive joins_at_once;
}

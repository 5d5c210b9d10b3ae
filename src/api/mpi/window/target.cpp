#include "api/mpi/window/target.hpp"

#include <algorithm>
#include <utility>

#include "api/mpi/error.hpp"
#include "api/mpi/window/effect.hpp"

namespace tutti::mpi {
namespace {

std::string explain_refusal(const Command& command, int target, Flavor flavor) {
  const std::int64_t span = command.upper - command.lower;
  if (flavor == Flavor::dynamic) {
    return fmt::format("an access spans {} bytes at {:#x}, which rank {} has not attached", span,
                       static_cast<kernel::Address>(command.displacement) + command.lower, target);
  }
  return fmt::format(
      "an access spans {} bytes at displacement {}{}, but the window of rank {} has {} bytes, in "
      "units of {}",
      span, command.displacement, command.lower ? fmt::format(" {:+} bytes", command.lower) : "",
      target, command.window_bytes, command.window_unit);
}

}  // namespace

Target::Target(Communicator& comm, const ExposedMemory& memory)
    : channel_(comm), locator_(comm.process().job().executor().locator()), memory_(memory) {
  if (is_strict(comm)) races_ = std::make_unique<Races>(comm.process(), memory);
  if (!listen()) Target::resume();
}

// False if a command is there already.
bool Target::listen() {
  listening_ = channel_.expect(kernel::any_source, WindowChannel::Topic::command,
                               WindowChannel::region_of(&incoming_));
  return channel_.port().watch({&listening_, 1}, token());
}

void Target::resume() {
  kernel::Port& port = channel_.port();
  do {
    const int origin = port.peek(listening_)->source;
    port.release(listening_);
    if (stopped_) return port.close(*stopped_);
    accept(origin);
  } while (!listen());
}

void Target::stop() {
  kernel::Port& port = channel_.port();
  stopped_ = port.open();
  port.cancel(listening_);
  port.finish({&*stopped_, 1}, {});
}

void Target::report_refusal() {
  if (!refusal_.empty()) fail(ErrorClass::rma_range, "{}", std::exchange(refusal_, {}));
}

void Target::accept(int origin) {
  if (incoming_.kind == Command::Kind::refusal) {
    if (refusal_.empty()) refusal_ = explain_refusal(incoming_, origin, memory_.flavor());
    return;
  }
  Task& task = tasks_[origin].emplace_back(*this, origin, incoming_);
  if (incoming_.is_lock()) {
    task.awaits_lock = true;
    lock_.ask(origin, incoming_.kind == Command::Kind::lock_exclusive, incoming_.asked_at);
  }
  task.request = channel_.expect(origin, WindowChannel::Topic::request,
                                 WindowChannel::ballast(incoming_.sent_bytes));
  if (!channel_.port().watch({&task.request, 1}, task.token())) task.resume();
}

void Target::Task::resume() {
  target.channel_.port().release(request);
  arrived = true;
  target.serve(origin);
}

void Target::serve(int origin) {
  run_ready_tasks(origin);
  while (const std::optional<int> holder = lock_.grant()) {
    std::ranges::find(tasks_.at(*holder), true, &Task::awaits_lock)->awaits_lock = false;
    run_ready_tasks(*holder);
  }
}

void Target::run_ready_tasks(int origin) {
  std::list<Task>& tasks = tasks_.at(origin);
  for (; !tasks.empty(); tasks.pop_front()) {
    if (!tasks.front().arrived || tasks.front().awaits_lock) return;
    run(tasks.front());
  }
  tasks_.erase(origin);
}

void Target::run(const Task& task) {
  const Command& command = task.command;
  if (command.kind == Command::Kind::unlock) lock_.release();
  if (command.is_completion()) races_->complete(command, task.origin);
  if (command.kind == Command::Kind::unlock || command.is_lock() || command.is_completion()) {
    return channel_.send(task.origin, WindowChannel::Topic::reply);
  }
  if (const std::optional<kernel::Address> address = memory_.find(command)) {
    return carry_out(command, task.origin, *address, channel_, locator_, races());
  }

  Command refusal = command;
  refusal.kind = Command::Kind::refusal;
  refusal.window_bytes = memory_.segment().bytes;
  refusal.window_unit = memory_.segment().unit;
  channel_.hand_over(task.origin, WindowChannel::Topic::command,
                     WindowChannel::region_of(&refusal));
  pass_over(command, task.origin, channel_);
}

}  // namespace tutti::mpi

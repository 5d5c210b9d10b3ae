#pragma once

#include <algorithm>
#include <list>
#include <optional>
#include <unordered_map>

#include "exec/window/channel.hpp"
#include "exec/window/command.hpp"
#include "exec/window/lock_queue.hpp"

namespace tutti::exec {

// A rank as the target of a window. It serves in progress tasks, whatever its program is doing, and
// each origin's commands in their order. `Command` extends WindowCommand.
template <class Command>
class WindowTarget : public kernel::ProgressTask {
 public:
  explicit WindowTarget(const WindowChannel& channel) : channel_(channel) {}
  WindowTarget(const WindowTarget&) = delete;
  WindowTarget& operator=(const WindowTarget&) = delete;

  void start() {
    if (!listen()) resume();
  }

  // Once no more commands will come. The object must last until the request is complete.
  kernel::RequestId begin_stop() {
    stopped_ = channel_.port().open();
    channel_.port().cancel(listening_);
    return *stopped_;
  }

  bool is_idle() const { return tasks_.empty(); }

 protected:
  const WindowChannel& channel() const { return channel_; }

 private:
  // A command has come. False if there is nothing to serve.
  virtual bool admit(Command& command, int origin) = 0;

  // Takes what the origin has offered, and replies. Locks do not come here.
  virtual void carry_out(const Command& command, int origin) = 0;

  struct Task final : kernel::ProgressTask {
    Task(WindowTarget& server, int from, const Command& asked)
        : target(server), origin(from), command(asked) {}
    void resume() override {
      target.channel_.port().release(request);
      arrived = true;
      target.serve(origin);
    }
    bool runs_program_code() const override { return target.runs_program_code(); }

    WindowTarget& target;
    int origin;
    Command command;
    kernel::RequestId request{};
    bool arrived = false;
    bool awaits_lock = false;
  };

  // False if a command is there already.
  bool listen() {
    listening_ = channel_.expect(kernel::any_source, WindowChannel::Topic::command,
                                 WindowChannel::region_of(&incoming_));
    return channel_.port().watch({&listening_, 1}, token());
  }

  void resume() final {
    kernel::Port& port = channel_.port();
    do {
      const int origin = port.peek(listening_)->source;
      port.release(listening_);
      if (stopped_) return port.close(*stopped_);
      if (admit(incoming_, origin)) accept(origin);
    } while (!listen());
  }

  void accept(int origin) {
    Task& task = tasks_[origin].emplace_back(*this, origin, incoming_);
    if (incoming_.is_lock()) {
      task.awaits_lock = true;
      lock_.ask(origin, incoming_.kind == Command::Kind::lock_exclusive, incoming_.asked_at);
    }
    task.request = channel_.expect(origin, WindowChannel::Topic::request,
                                   WindowChannel::ballast(incoming_.sent_bytes));
    if (!channel_.port().watch({&task.request, 1}, task.token())) task.resume();
  }

  void serve(int origin) {
    run_ready_tasks(origin);
    while (const std::optional<int> holder = lock_.grant()) {
      std::ranges::find(tasks_.at(*holder), true, &Task::awaits_lock)->awaits_lock = false;
      run_ready_tasks(*holder);
    }
  }

  void run_ready_tasks(int origin) {
    std::list<Task>& tasks = tasks_.at(origin);
    for (; !tasks.empty(); tasks.pop_front()) {
      if (!tasks.front().arrived || tasks.front().awaits_lock) return;
      run(tasks.front().command, origin);
    }
    tasks_.erase(origin);
  }

  void run(const Command& command, int origin) {
    if (command.kind == Command::Kind::unlock)
      lock_.release();
    else if (!command.is_lock())
      return carry_out(command, origin);
    channel_.send(origin, WindowChannel::Topic::reply);
  }

  WindowChannel channel_;
  Command incoming_;
  kernel::RequestId listening_{};
  std::optional<kernel::RequestId> stopped_;
  std::unordered_map<int, std::list<Task>> tasks_;  // by origin, of those that have any
  LockQueue lock_;
};

}  // namespace tutti::exec

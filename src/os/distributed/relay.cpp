#include "os/distributed/relay.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/child_process.hpp"
#include "base/input_error.hpp"
#include "os/distributed/agent.hpp"
#include "os/distributed/messages.hpp"
#include "os/distributed/real_mpi.hpp"
#include "os/stopwatch.hpp"

namespace tutti::os {
namespace {

// Not every launcher ends a job that has lost a process, so the relays show that they are alive.
constexpr double between_heartbeats = 1;
constexpr double longest_silence = 30;

enum Tag : std::uint8_t { for_agent, for_coordinator, heartbeat, the_end };

struct Child {
  pid_t process = 0;
  std::optional<Link> link;
};

class Relay {
 public:
  Relay(RealMpi& mpi, Child agent, Child coordinator);
  [[noreturn]] void run();

 private:
  bool is_first() const { return mpi_.rank() == 0; }
  bool pass_on();
  void send(int worker, Tag tag, std::span<const std::byte> bytes = {});
  void deliver(const RealMpi::Message& message);
  Packet loss_of(int worker, std::string_view what) const;
  void keep_in_touch(double now);
  void rest(double idle_seconds);
  [[noreturn]] void end(int status);

  RealMpi& mpi_;
  std::vector<std::string> hosts_ = mpi_.initialise();
  Child agent_;
  Child coordinator_;          // it has a link only in the first relay
  std::vector<double> heard_;  // when, by worker
  double last_heartbeat_ = real_seconds();
  bool is_over_ = false;
  bool has_lost_relay_ = false;
};

Relay::Relay(RealMpi& mpi, Child agent, Child coordinator)
    : mpi_(mpi),
      agent_(std::move(agent)),
      coordinator_(std::move(coordinator)),
      heard_(hosts_.size(), real_seconds()) {
  Packet greeting;
  const std::string& host = hosts_[mpi_.rank()];
  greeting.put(static_cast<int>(std::ranges::count(hosts_, host)), std::span(host));
  agent_.link->send(mpi_.rank(), greeting);
  if (is_first()) {
    coordinator_.link->send(static_cast<int>(hosts_.size()), {});
  } else {
    coordinator_.link.reset();
    wait_for(coordinator_.process);
  }
}

void Relay::run() {
  for (double busy = real_seconds(); !is_over_;) {
    const double now = real_seconds();
    keep_in_touch(now);
    if (pass_on())
      busy = now;
    else
      rest(now - busy);
    if (!is_first() || !coordinator_.link->is_broken()) continue;
    for (int worker = 1; worker < std::ssize(hosts_); ++worker)
      send(worker, the_end);
    end(wait_for(coordinator_.process));
  }
  end(0);
}

// True if there was anything to do.
bool Relay::pass_on() {
  bool has_worked = false;
  if (const auto frame = is_first() ? coordinator_.link->receive(0) : std::nullopt) {
    send(frame->worker, for_agent, frame->packet.bytes());
    has_worked = true;
  }
  if (const auto frame = agent_.link ? agent_.link->receive(0) : std::nullopt) {
    send(0, for_coordinator, frame->packet.bytes());
    has_worked = true;
  } else if (agent_.link && agent_.link->is_broken()) {
    agent_.link.reset();
    send(0, for_coordinator, loss_of(mpi_.rank(), "has been killed").bytes());
  }
  if (const std::optional<RealMpi::Message> message = mpi_.receive()) {
    deliver(*message);
    has_worked |= message->tag != heartbeat;
  }
  for (Child* const child : {&agent_, &coordinator_})
    has_worked |= child->link && !child->link->flush();
  mpi_.has_sent_all();
  return has_worked;
}

void Relay::send(int worker, Tag tag, std::span<const std::byte> bytes) {
  RealMpi::Message message{worker, tag, {bytes.begin(), bytes.end()}};
  if (worker == mpi_.rank())
    deliver(message);
  else
    mpi_.send(std::move(message));
}

void Relay::deliver(const RealMpi::Message& message) {
  heard_[message.peer] = real_seconds();
  if (message.tag == for_agent && agent_.link) agent_.link->queue(0, message.bytes);
  if (message.tag == for_coordinator) coordinator_.link->queue(message.peer, message.bytes);
  is_over_ |= message.tag == the_end;
}

Packet Relay::loss_of(int worker, std::string_view what) const {
  Packet packet;
  packet.put(News::lost, std::span(hosts_[worker]), std::span(what));
  return packet;
}

// Time in which this process has not run itself, as in a suspended job, does not count.
void Relay::keep_in_touch(double now) {
  if (now - last_heartbeat_ < between_heartbeats) return;
  const double asleep = now - std::exchange(last_heartbeat_, now) - between_heartbeats;
  for (int worker = 0; worker < (is_first() ? std::ssize(hosts_) : 1); ++worker) {
    if (worker == mpi_.rank()) continue;
    send(worker, heartbeat);
    if (asleep > between_heartbeats) heard_[worker] = now;
    if (now - heard_[worker] < longest_silence || std::exchange(has_lost_relay_, true)) continue;
    if (!is_first()) mpi_.abort(lost_worker_status);
    coordinator_.link->queue(worker, loss_of(worker, "has stopped answering").bytes());
  }
}

// MPI cannot wake a process, so it is asked, ever less often. Spinning would take a rank's core.
void Relay::rest(double idle_seconds) {
  constexpr double shortest_nap = 10e-6;
  constexpr double longest_nap = 2e-3;
  std::vector<pollfd> sockets;
  for (const Child* const child : {&agent_, &coordinator_}) {
    if (child->link) sockets.push_back({child->link->socket().descriptor(), POLLIN});
  }
  const timespec nap{
      .tv_nsec = static_cast<long>(std::clamp(idle_seconds / 8, shortest_nap, longest_nap) * 1e9)};
  ppoll(sockets.data(), sockets.size(), &nap, nullptr);
}

void Relay::end(int status) {
  if (agent_.link) agent_.link->send(0, {});
  agent_.link.reset();
  wait_for(agent_.process);
  if (has_lost_relay_) mpi_.abort(status);
  const double deadline = real_seconds() + longest_silence;
  while (!mpi_.has_sent_all() && real_seconds() < deadline)
    mpi_.receive();
  mpi_.finalise();
  _exit(status);
}

// In the child, its process is 0.
Child fork_linked() {
  auto [parents, childs] = Link::make();
  const pid_t process = fork();
  if (process < 0) throw InputError("cannot start a process: {}", std::strerror(errno));
  return {process, std::move(process == 0 ? childs : parents)};
}

}  // namespace

// Which process is the first is known only once MPI has started, so each has a child in waiting.
JoinedJob join_real_job() {
  static RealMpi& mpi = *new RealMpi;
  Child agent = fork_linked();
  if (agent.process == 0) run_agent(std::move(*agent.link));

  Child coordinator = fork_linked();
  if (coordinator.process != 0) {
    prctl(PR_SET_TIMERSLACK, 1000);
    Relay(mpi, std::move(agent), std::move(coordinator)).run();
  }
  agent.link.reset();
  while (!coordinator.link->is_broken()) {
    if (const std::optional<Link::Frame> greeting = coordinator.link->receive(1))
      return {dup(coordinator.link->socket().descriptor()), greeting->worker};
  }
  _exit(0);
}

}  // namespace tutti::os

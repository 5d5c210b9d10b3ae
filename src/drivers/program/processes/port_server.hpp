#pragma once

#include <deque>
#include <map>
#include <vector>

#include "base/code/code_map.hpp"
#include "drivers/program/processes/protocol.hpp"
#include "kernel/local_port.hpp"
#include "os/processes/coroutine.hpp"

namespace tutti::drivers {

// Makes the calls of RemotePorts on the kernel. It reads them from `calls`, and adds its answers to
// each rank's `orders`.
class PortServer final : kernel::LocalPort {
 public:
  PortServer(kernel::Kernel& kernel, CodeMap& code, os::Packet& calls,
             std::vector<os::Packet>& orders);

  kernel::Rank rank_of(kernel::Turn turn) const { return waiters_[turn.rank].rank; }

  // True if there is now something for the rank to do.
  bool take_turn(kernel::Turn turn);

  // The rank gets the baton outside the kernel's turns.
  void admit(kernel::Rank rank);

  using LocalPort::rouse;

  void perform(Call call);

  // The last order that the rank is given: the results of its call, or none.
  template <class... Results>
  void answer(const Results&... results) {
    answer_seat(no_seat, results...);
  }

  std::uint64_t answers() const { return answers_; }

 private:
  friend class RemotePort;

  // A rank names its requests itself, so that it need not wait for the kernel's names. Arguments of
  // type RequestId, and spans of them, are translated; these are not.
  using Names = std::vector<kernel::RequestId>;

  // Waits at one seat. The first of them are the ranks' seats 0.
  struct Waiter {
    Waiter(PortServer& server, kernel::Rank owner, Seat number);

    kernel::Rank rank;
    Seat seat;
    bool waiting = false;
    os::Coroutine coroutine;
  };

  struct Client {
    std::vector<kernel::RequestId> requests;  // the kernel's names, by the rank's
    std::vector<kernel::Rank> waiters;        // by seat
    std::map<kernel::Token, Names> watched;

    // For its outings: the waiter of their alarms, when the last began, and how much of it has
    // passed.
    kernel::Rank alarm = kernel::unknown_rank;
    sim::Time set_out_at = 0;
    sim::Time served = 0;
  };

  void suspend() override { waiters_[waiter()].coroutine.yield(); }

  kernel::RequestId post_send(kernel::Send send, bool enclosed);
  kernel::RequestId post_receive(const kernel::Receive& receive) { return post(receive); }
  void release_named(const Names& names);
  std::vector<kernel::Outcome> finish_named(const Names& names);
  void finish_complete(const Names& names) { finish_named(names); }
  bool watch_named(const Names& names, kernel::Token token);
  std::vector<kernel::Rank> group_members(kernel::GroupId group);

  // The rank rests, but computes. It gets the baton again after the `window`.
  void begin_outing(sim::Time window);
  void compute_rest(kernel::Work work) { compute(work, std::exchange(clients_[rank()].served, 0)); }

  kernel::Address add_code_file(std::string_view path) { return code_.add_file(std::string(path)); }

  // What a RemotePort may call. A function with a result is answered at once, unless the result is
  // a new request, whose name then follows the arguments.
  using Calls =
      Functions<&Port::enter, &PortServer::begin_call, &Port::leave, &PortServer::post_send,
                &PortServer::post_receive, &Port::open, &Port::close, &Port::cancel, &Port::peek,
                &PortServer::release_named, &PortServer::finish_complete, &PortServer::watch_named,
                &Port::annotate, &Port::note_control, &Port::note_collective, &Port::charge,
                &PortServer::set_loop, &Port::new_context, &Port::share_group, &Port::group_size,
                &PortServer::group_members, &Port::drop_group, &PortServer::add_code_file,
                &PortServer::begin_outing>;

  // These may wait, so they run in the coroutine of a seat, and are always answered.
  using Waits = Functions<&Port::sleep, &PortServer::compute_rest, &Port::read_clock,
                          &PortServer::finish_named, &Port::wait_any, &Port::test, &Port::test_any,
                          &Port::test_probe, &Port::probe>;

  template <class Result, class Class, class... Parameters>
  void serve(Result (Class::*function)(Parameters...), Seat seat);
  template <class Parameter>
  auto read_argument(Names& names);

  void start_wait(Seat seat);
  bool go_on_waiting(kernel::Rank waiter);
  void wait_at(Seat seat);

  kernel::RequestId& request(kernel::RequestId name);
  std::vector<kernel::RequestId> requests(const Names& names);
  bool tell_outcome(kernel::RequestId name);

  template <class... Results>
  void answer_seat(Seat seat, const Results&... results) {
    orders_[rank()].put(Order::answer, kernel_.now(), seat, results...);
    ++answers_;
  }

  kernel::Kernel& kernel_;
  CodeMap& code_;
  os::Packet& calls_;
  std::vector<os::Packet>& orders_;
  std::vector<Client> clients_;
  std::deque<Waiter> waiters_;
  std::uint64_t answers_ = 0;
};

}  // namespace tutti::drivers

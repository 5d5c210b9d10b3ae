#pragma once

#include <semaphore.h>

#include <functional>
#include <thread>
#include <vector>

#include "frontends/smpi/model.hpp"
#include "kernel/local_port.hpp"
#include "machine/machine.hpp"
#include "machine/topologies/common/shapes.hpp"

namespace tutti::kernel {

// Hosts with a link each way, of 1 GB/s and 1 µs.
class Crossbar : public machine::Machine {
 public:
  explicit Crossbar(machine::HostId hosts, machine::LinkNumbering numbering = {})
      : Machine(hosts, 2 * hosts, make_crossbar(hosts, {}, {.cable = {1e9, 1e-6}}, numbering)) {}
};

// A kernel whose ranks are threads that take turns.
class Rig : public LocalPort, public Memory {
 public:
  struct Deadlock {};

  explicit Rig(int ranks, const Protocol& protocol = smpi::smpi_protocol(),
               const network::Model& model = smpi::smpi_model())
      : LocalPort(kernel_),
        platform_(ranks),
        hosts_(platform_.first_hosts(ranks)),
        network_(platform_, model, 0),
        kernel_(network_, *this, hosts_, protocol),
        gates_(ranks) {}

  // False if the ranks end in a deadlock.
  bool run(const std::function<void(Port&, Rank)>& program) {
    std::vector<std::jthread> threads;
    threads.reserve(hosts_.size());
    for (Rank rank = 0; rank < std::ssize(hosts_); ++rank)
      threads.emplace_back([&, rank] { run_rank(program, rank); });
    while (const std::optional<Turn> turn = kernel_.next_turn(sim::horizon)) {
      begin_turn(*turn);
      gates_[turn->rank].open();
      scheduler_.pass();
    }
    const bool all_ended = ended_ == hosts_.size();
    abandoned_ = true;
    for (Gate& gate : gates_)
      gate.open();
    return all_ended;
  }

  Kernel& kernel() { return kernel_; }
  double microseconds() const { return sim::to_seconds(kernel_.now()) * 1e6; }
  int copies() const { return copies_; }

  void copy(Rank from, const Region& source, Rank to, const Region& target) override {
    ++copies_;
    copy_region(locate(from, source.address), source, locate(to, target.address), target);
  }

 protected:
  virtual std::byte* locate(Rank, Address address) { return reinterpret_cast<std::byte*>(address); }

 private:
  // GCC 12's std::binary_semaphore can miss a wake-up.
  class Gate {
   public:
    Gate() { sem_init(&semaphore_, 0, 0); }
    void open() { sem_post(&semaphore_); }
    void pass() { sem_wait(&semaphore_); }

   private:
    sem_t semaphore_{};
  };

  void run_rank(const std::function<void(Port&, Rank)>& program, Rank rank) {
    gates_[rank].pass();
    try {
      program(*this, rank);
    } catch (const Deadlock&) {
      return;
    }
    ++ended_;
    scheduler_.open();
  }

  void suspend() override {
    Gate& gate = gates_[rank()];
    scheduler_.open();
    gate.pass();
    if (abandoned_) throw Deadlock{};
  }

  Crossbar platform_;
  std::vector<machine::HostId> hosts_;
  network::Network network_;
  Kernel kernel_;
  std::vector<Gate> gates_;
  Gate scheduler_;
  std::size_t ended_ = 0;
  bool abandoned_ = false;
  int copies_ = 0;
};

inline void finish(Port& port, RequestId request) {
  port.finish({&request, 1}, {});
}

}  // namespace tutti::kernel

#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <vector>

#include "drivers/replay/collectives.hpp"
#include "drivers/replay/graph/overlap.hpp"
#include "engine/engine.hpp"
#include "kernel/local_port.hpp"
#include "observe/traces/replayable/graph.hpp"
#include "scenario/scenario.hpp"

namespace tutti::drivers {

// The ranks of a trace of graphs. Each node starts as soon as those that it waits for have ended,
// so a rank does many things at once. In a call site, the address is the number of a node's name.
class GraphDriver : public engine::Driver, kernel::LocalPort {
 public:
  GraphDriver(kernel::Kernel& kernel, const scenario::Scenario& scenario,
              const trace::Graphs& trace);

  bool is_done() override { return left_ == 0; }
  void take_turn(kernel::Turn turn) final;  // throws InputError

  const exec::Executor& executor() const { return executor_; }
  const Overlap& overlap_of(kernel::Rank rank) const { return players_[rank].overlap; }

  // The nodes of communication that have started and not ended.
  std::vector<trace::NodeIndex> under_way(kernel::Rank rank) const;

  static std::string_view function_name(std::uint32_t function);

 private:
  using NodeIndex = trace::NodeIndex;
  template <class T>
  using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

  // A node whose messages are under way.
  struct Communication final : kernel::ProgressTask {
    Communication(GraphDriver& owner, NodeIndex node) : driver(owner), index(node) {}
    void resume() override { driver.resume_after(index); }

    GraphDriver& driver;
    NodeIndex index;
    Pending pending;
  };

  struct Player {
    std::vector<NodeIndex> awaited;  // how many each node still waits for
    std::size_t left = 0;
    LeastFirst<NodeIndex> ready;
    std::array<LeastFirst<NodeIndex>, trace::Node::no_unit> queued;
    std::array<bool, trace::Node::no_unit> is_busy{};
    LeastFirst<std::pair<sim::Time, NodeIndex>> endings;
    std::map<NodeIndex, Communication> communicating;
    std::map<NodeIndex, kernel::RequestId> received_early;
    std::vector<NodeIndex> expected;  // receives whose messages have just been sent
    Overlap overlap;
    bool has_ended = false;
    bool is_in_wait = false;  // as observers see it
  };

  // A group where its ranks are placed.
  struct Venue {
    PlacedGroup group;
    std::vector<std::int8_t> gpus;
    std::map<kernel::Rank, int> places;
  };

  virtual void rank_ended(kernel::Rank /*rank*/) {}
  void suspend() override {}

  Player& player() { return players_[rank()]; }
  const trace::Node& node(NodeIndex index) const { return trace_.of(rank()).nodes[index]; }

  void end_communication(NodeIndex index);
  void resume_after(NodeIndex index);
  void end(NodeIndex index);
  void end_at(NodeIndex index, sim::Time time);
  void start_ready_nodes();
  void start_work(NodeIndex index);
  void start_communication(NodeIndex index);
  double seconds_of(const trace::Node& work) const;
  Pending post_collective(const trace::Node& collective);
  kernel::RequestId post_send(const trace::Node& send);
  kernel::RequestId post_receive(NodeIndex index);
  void show_state();

  kernel::Kernel& kernel_;
  const scenario::Scenario& scenario_;
  const trace::Graphs& trace_;
  int left_;
  coll::Chooser chooser_;
  exec::Executor executor_;
  trace::Group all_ranks_;
  PlacedGroup world_;
  std::vector<std::int8_t> gpus_;  // by rank; empty if ranks are MPI's
  std::deque<Venue> venues_;
  std::vector<Player> players_;
};

}  // namespace tutti::drivers

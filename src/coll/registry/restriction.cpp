#include "coll/registry/restriction.hpp"

#include "coll/language/layout.hpp"

namespace tutti::coll::needs {
namespace {

const Partition& nodes_of(const Call& call) {
  return call.surroundings->layout().nodes();
}

}  // namespace

constexpr Restriction commutative{"a commutative operation",
                                  [](const Call& call, const Choice&) { return call.commutative; }};

constexpr Restriction associative{
    "a built-in operation on integers, as its ranks would round floating-point numbers differently",
    [](const Call& call, const Choice&) { return call.associative; }};

constexpr Restriction power_of_two{"a power of two of ranks", [](const Call& call, const Choice&) {
                                     return is_power_of_two(call.peers.size());
                                   }};

constexpr Restriction even_ranks{"an even number of ranks", [](const Call& call, const Choice&) {
                                   return call.peers.size() % 2 == 0;
                                 }};

constexpr Restriction two_ranks{
    "two ranks", [](const Call& call, const Choice&) { return call.peers.size() == 2; }};

constexpr Restriction whole_communicator{
    "a whole communicator", [](const Call& call, const Choice&) { return call.peers.is_whole(); }};

constexpr Restriction equal_nodes{"equally many ranks on all nodes",
                                  [](const Call& call, const Choice&) {
                                    return call.peers.is_whole() && nodes_of(call).equal();
                                  }};

constexpr Restriction consecutive_nodes{
    "consecutive ranks on each node", [](const Call& call, const Choice&) {
      return call.peers.is_whole() && nodes_of(call).consecutive();
    }};

constexpr Restriction commutative_or_consecutive_nodes{
    "a commutative operation or consecutive ranks on each node",
    [](const Call& call, const Choice&) {
      return call.peers.is_whole() && (call.commutative || nodes_of(call).consecutive());
    }};

constexpr Restriction shared_nodes{"several ranks on a node", [](const Call& call, const Choice&) {
                                     return call.peers.is_whole() && nodes_of(call).largest() > 1;
                                   }};

constexpr Restriction gpus{
    "GPUs", [](const Call& call, const Choice&) { return call.on_gpus && call.peers.is_whole(); }};

constexpr Restriction cartesian{"a Cartesian topology", [](const Call& call, const Choice&) {
                                  return call.surroundings->is_cartesian();
                                }};

constexpr Restriction whole_graph{
    "a topology that all ranks know",
    [](const Call& call, const Choice&) { return call.surroundings->knows_whole_graph(); }};

}  // namespace tutti::coll::needs

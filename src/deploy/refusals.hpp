#pragma once

#include <array>

#include "deploy/world.hpp"

namespace tutti::deploy {

// The latest calls on one communicator that no rule took. A program repeats its calls, and trying
// the rules on each would cost a good part of a short collective inside a node. Keep only calls
// with no arrays, and whose handles cannot be freed.
class Refusals {
 public:
  bool has(const CollectiveCall& call) const { return keys_[place_of(call)] == key_of(call); }
  void keep(const CollectiveCall& call) { keys_[place_of(call)] = key_of(call); }

 private:
  struct Key {
    std::int64_t sent = -1;
    std::int64_t received = -1;
    Handle send_type;
    Handle receive_type;
    Handle op;
    int root = 0;
    coll::Collective collective{};
    Form form{};
    bool in_place = false;

    bool operator==(const Key&) const = default;
  };

  static Key key_of(const CollectiveCall& call) {
    return {call.send.count,
            call.receive.count,
            call.send.type,
            call.receive.type,
            call.op,
            call.root,
            call.collective,
            call.form,
            call.send.buffer == real.MPI_IN_PLACE};
  }

  static constexpr int bits = 3;
  static std::size_t place_of(const CollectiveCall& call) {
    const auto mixed = static_cast<std::uint64_t>(call.receive.count) * coll::collective_count +
                       static_cast<int>(call.collective) + call.op.bits();
    return mixed * 0x9e37'79b9'7f4a'7c15 >> (64 - bits);
  }

  std::array<Key, 1 << bits> keys_;
};

}  // namespace tutti::deploy

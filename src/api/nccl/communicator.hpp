#pragma once

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "api/cuda/item.hpp"
#include "coll/sample.hpp"
#include "exec/channel.hpp"
#include "nccl_functions.hpp"

namespace tutti::nccl {

// The GPUs of a communicator. All its members in one process share it.
class Team final : public exec::Members {
 public:
  // A member is named by its rank and its GPU, in one number.
  static std::int32_t place_of(kernel::Rank rank, int gpu) { return rank * gpus_in_place + gpu; }
  static kernel::Rank rank_at(std::int32_t place) { return place / gpus_in_place; }

  // Reads the places from a group that has been shared through the kernel, and drops it there.
  static std::shared_ptr<const Team> take(kernel::GroupId group, kernel::ContextId context);

  Team(const std::vector<std::int32_t>& places, kernel::ContextId context);

  kernel::Rank world_rank(int member) const override { return ranks_[member]; }
  kernel::ContextId context() const { return context_; }
  const coll::Surroundings& surroundings() const { return surroundings_; }
  exec::Channel channel(std::int32_t sequence) const {
    return {this, kernel::collective_context(context_), sequence, false, gpus_};
  }

  // Empty, unless two members have the same GPU.
  const std::string& fault() const { return fault_; }

 private:
  static constexpr int gpus_in_place = 128;

  kernel::ContextId context_;
  std::vector<kernel::Rank> ranks_;
  std::vector<std::int8_t> gpus_;
  coll::CartesianSurroundings surroundings_;
  std::string fault_;
};

// What ncclRedOpCreatePreMulSum makes.
struct Factor {
  ncclDataType_t type{};
  const void* on_device = nullptr;  // it is read when the operation starts
  std::array<std::byte, 8> value{};
};

// One GPU's part in a communicator.
struct Communicator {
  int device = 0;
  std::int8_t gpu = 0;
  bool is_blocking = true;
  std::string name;

  // The rest is known once its making has ended.
  cuda::ItemRef making;
  std::shared_ptr<const Team> team;
  int member = 0;
  int members = 0;

  // Its operations keep their order, whatever their streams.
  std::shared_ptr<cuda::Queue> queue = std::make_shared<cuda::Queue>();
  std::weak_ptr<cuda::Item> running;
  bool is_aborted = false;

  // Counts of calls.
  std::int32_t collectives = 0;
  std::int32_t meetings = 0;
  std::map<int, std::int32_t> sends;  // by peer
  std::map<int, std::int32_t> receives;

  std::map<int, Factor> factors;  // by op
  int last_op = ncclNumOps;
};

using CommunicatorRef = std::shared_ptr<Communicator>;

}  // namespace tutti::nccl

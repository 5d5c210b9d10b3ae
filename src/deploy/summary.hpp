#pragma once

#include <array>
#include <atomic>
#include <string>
#include <vector>

#include "coll/chooser.hpp"
#include "deploy/world.hpp"

namespace tutti::deploy {

// Why the library makes a call itself.
enum class Reason : std::uint8_t {
  no_rule,
  one_rank,
  intercommunicator,
  other_job,
  arguments,
  no_progress,
  fortran_request,
};
inline constexpr int reason_count = static_cast<int>(Reason::fortran_request) + 1;

// What ran, and how often. Each call is counted by one of its ranks.
class Summary {
 public:
  // For any thread.
  void count(coll::Collective collective, Reason reason) {
    passed_on_[static_cast<int>(collective)][static_cast<int>(reason)].fetch_add(
        1, std::memory_order_relaxed);
  }

  // For one thread at a time.
  void count(const coll::Plan& plan);

  // Collective over MPI_COMM_WORLD. Rank 0 gets the text.
  std::string gather(const World& world) const;

 private:
  struct Usage {
    const coll::Plan* plan;
    std::uint64_t calls;
  };

  std::string own_lines() const;

  std::array<std::array<std::atomic<std::uint64_t>, reason_count>, coll::collective_count>
      passed_on_{};
  std::vector<Usage> usage_;
};

}  // namespace tutti::deploy

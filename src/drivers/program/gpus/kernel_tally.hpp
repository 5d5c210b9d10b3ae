#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "api/cuda/host.hpp"
#include "observe/summary.hpp"

namespace tutti::drivers {

// Counts the CUDA kernels that the ranks have launched.
class KernelTally {
 public:
  // Throws InputError.
  explicit KernelTally(std::span<const std::string> rules) : times_(rules) {}

  void count(std::string_view name, cuda::KernelFate fate);

  // The skipped ones first, and then by their launches.
  std::vector<observe::KernelUse> uses() const;

  // Whole lines. Not even --quiet hides that results are not real.
  std::string warnings(bool has_finished) const;

 private:
  using Key = std::tuple<std::string, std::int32_t, bool>;

  cuda::KernelTimes times_;
  std::map<Key, std::uint64_t> launches_;
};

}  // namespace tutti::drivers

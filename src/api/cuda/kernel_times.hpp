#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace tutti::cuda {

// The ways to name one kernel.
struct KernelName {
  explicit KernelName(std::string symbol);

  std::string mangled;
  std::string signature;  // "void blas::scale<float>(float*, int)"
  std::string instance;   // "blas::scale<float>"
  std::string family;     // "blas::scale"
};

// The durations that the user has given to kernels.
class KernelTimes {
 public:
  struct Rule {
    std::string pattern;
    sim::Time duration = 0;
  };

  static constexpr std::int32_t no_rule = -1;

  // Each text is NAME=TIME. Throws InputError.
  explicit KernelTimes(std::span<const std::string> texts);

  const std::vector<Rule>& rules() const { return rules_; }

  // The last that matches.
  std::int32_t rule_for(const KernelName& name) const;

 private:
  std::vector<Rule> rules_;
};

}  // namespace tutti::cuda

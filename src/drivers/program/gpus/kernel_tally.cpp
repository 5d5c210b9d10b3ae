#include "drivers/program/gpus/kernel_tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace tutti::drivers {

void KernelTally::count(std::string_view name, cuda::KernelFate fate) {
  ++launches_[{std::string(name), fate.rule, fate.runs_on_host}];
}

std::vector<observe::KernelUse> KernelTally::uses() const {
  std::vector<observe::KernelUse> uses;
  for (const auto& [key, launches] : launches_) {
    const auto& [name, rule, runs_on_host] = key;
    uses.push_back({.name = name, .launches = launches, .is_skipped = !runs_on_host});
    if (rule != cuda::KernelTimes::no_rule) uses.back().duration = times_.rules()[rule].duration;
  }
  std::ranges::stable_sort(uses, std::greater(), [](const observe::KernelUse& use) {
    return std::pair(use.is_skipped, use.launches);
  });
  return uses;
}

std::string KernelTally::warnings(bool has_finished) const {
  std::string text;
  std::vector<bool> is_used(times_.rules().size());
  std::vector<std::string> names;
  for (const auto& [key, launches] : launches_) {
    const auto& [name, rule, runs_on_host] = key;
    if (rule != cuda::KernelTimes::no_rule) is_used[rule] = true;
    names.push_back(name);
  }
  for (std::size_t rule = 0; rule < is_used.size() && has_finished; ++rule) {
    const std::string& pattern = times_.rules()[rule].pattern;
    if (is_used[rule]) continue;
    text += fmt::format("tutti: warning: --kernel {} has given no kernel its time{}\n",
                        quote(pattern), offer_near_miss(pattern, names));
  }
  if (const std::vector<observe::KernelUse> all = uses(); !all.empty() && all[0].is_skipped) {
    text += fmt::format(
        "tutti: warning: the program's results and checks are NOT REAL where they depend on its "
        "CUDA kernels, such as '{}', which were skipped\n",
        all[0].name);
  }
  return text;
}

}  // namespace tutti::drivers

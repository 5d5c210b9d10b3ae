#pragma once

#include <array>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "coll/registry/algorithm.hpp"
#include "coll/registry/collectives.hpp"

namespace tutti::coll {

// Another library's name for an algorithm of one collective, from a table in aliases/.
struct Alias {
  std::string name;            // "openmpi:bruck"
  std::string_view algorithm;  // or a selector: "selector:mpich"
  std::string_view values;     // "k=2,segment=8KiB"
  bool exact = false;          // whether it sends that library's very messages
  bool skips_empty_calls = false;
  const Restriction* restriction = nullptr;
  std::string_view fallback;
};

// The built-in algorithms, those of plugins, and other libraries' names for them.
class Library final : public Registry {
 public:
  // Throws InputError about a plugin.
  explicit Library(const std::vector<std::string>& plugins = {});
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;

  // Throws InputError if the entry does not fit its function, or its name is taken.
  void add(Algorithm algorithm) override;

  // In alphabetical order.
  std::span<const Algorithm* const> of(Collective collective) const {
    return by_collective_[static_cast<int>(collective)];
  }

  // Those that can run on hosts, or on GPUs.
  std::vector<const Algorithm*> usable(Collective collective, bool on_gpus = false) const;

  std::span<const Alias> aliases(Collective collective) const {
    return aliases_[static_cast<int>(collective)];
  }
  std::vector<const Alias*> aliases_of(const Algorithm& algorithm, Collective collective) const;

 private:
  std::deque<Algorithm> algorithms_;
  std::array<std::vector<const Algorithm*>, collective_count> by_collective_;
  std::array<std::vector<Alias>, collective_count> aliases_;
};

}  // namespace tutti::coll

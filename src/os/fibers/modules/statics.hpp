#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "base/code/copies.hpp"
#include "os/fibers/modules/first_values.hpp"
#include "os/fibers/modules/globals.hpp"
#include "os/fibers/modules/mapping.hpp"
#include "os/fibers/modules/module.hpp"

namespace tutti::os {

// Gives each rank the variables of the program's modules, in one of two ways.
//
// A module with few variables stays where the loader has put it, and they are swapped at each
// switch. One with many is mapped again for each rank, which makes the switch free. Each address
// that the loader has filled in is then changed to the rank's copy. In a module that stays, it is
// changed at each switch.
class Statics {
 public:
  using Modules = std::span<const Module* const>;

  // Swapping more than this costs more than a copy's colder caches do.
  static constexpr std::uint64_t most_swapped = 8 << 10;
  static bool are_worth_copying(Modules modules);

  // Each rank needs `other_bytes` as well.
  Statics(int ranks, std::uint64_t other_bytes)
      : ranks_(ranks), bytes_per_rank_(other_bytes), swapped_(ranks), mapper_(ranks) {}

  // Modules that have been loaded together, and not constructed. They may be copied only if the
  // loader has looked up all that refers to them. Throws InputError if memory will not suffice.
  // `loose` are variables of the modules that ranks otherwise share, and come with the first.
  void add(Modules modules, bool may_copy, std::span<const Range> loose = {});

  // From now on even the smallest are copied, for as long as that can be done.
  void copy_all() { copies_all_ = true; }
  bool can_copy_all(Modules modules) const { return mapper_.can_map_all(modules); }
  bool are_all_copied() const { return copies_all_; }

  // A block of thread-locals that all ranks have at one address.
  void add_thread_locals(Range block) { swapped_.add(Variables{block}); }

  // Gives the first values to the rank that is in place. Only `again` may it have changed them.
  void initialise(const Module& module, bool again) const;
  void initialise_loose() const;

  bool has_copies() const { return !copies_.empty(); }
  bool leaves_caches_cold() const { return has_copies() || swapped_.moves_pages(); }

  void bring_in(int rank) {
    running_copy = rank;
    swapped_.bring_in(rank);
  }
  void prefetch(int rank) const { swapped_.prefetch(rank); }
  std::byte* locate(int rank, std::uint64_t address) const {
    return swapped_.locate(rank, address);
  }

 private:
  using References = std::map<const Module*, std::vector<Reference>>;

  void copy_costliest(Modules modules, const References& references);
  void add_module(const Module& module, const std::vector<Reference>& references);
  void add_loose(Range variables);
  void redirect_shared_modules();
  const Copies* copies_of(std::uint64_t address) const;
  std::optional<RanksPointer> pointer_for(const Reference& reference) const;
  void require_room() const;

  int ranks_;
  bool copies_all_ = false;
  std::uint64_t bytes_per_rank_;  // beside what `swapped_` needs
  Globals swapped_;
  CopyMapper mapper_;
  std::vector<Copies> copies_;
  std::map<const Module*, FirstValues> first_values_;
  std::map<std::uint64_t, FirstValues> loose_;  // by address
  std::set<const link_map*> seen_;              // whose references have been dealt with
};

}  // namespace tutti::os

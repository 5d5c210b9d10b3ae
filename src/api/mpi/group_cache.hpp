#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "api/mpi/group.hpp"

namespace tutti::mpi {

// Every rank of a program derives the same groups in the same way. The first does the work, and
// the others find its result here; otherwise time and memory would grow as ranks squared.
class GroupCache {
 public:
  enum class Recipe : std::uint8_t {
    shared,
    include,
    exclude,
    unite,
    intersect,
    subtract,
    by_host,
    on_host
  };

  // The arguments must determine the group.
  Ref<const Group> find_or_make(Recipe recipe, std::vector<std::int64_t> arguments,
                                const std::function<Ref<const Group>()>& make);

 private:
  void forget_unused();

  static constexpr std::size_t least_limit = 1 << 23;

  std::map<std::vector<std::int64_t>, Ref<const Group>> groups_;
  std::size_t weight_ = 0;  // roughly, in members
  std::size_t limit_ = least_limit;
};

}  // namespace tutti::mpi

#include "coll/registry/collectives.hpp"

#include <array>

#include "base/input_error.hpp"

namespace tutti::coll {
namespace {

using enum Extent;
using enum Traits::Flag;

constexpr std::array<Traits, collective_count> collective_traits{{
    {"allgather", one_block, each_rank, works_in_output},
    {"allgatherv", one_block, each_rank, uneven | works_in_output},
    {"allreduce", one_block, one_block, reduces | works_in_output},
    {"alltoall", each_rank, each_rank},
    {"alltoallv", each_rank, each_rank, uneven},
    {"alltoallw", each_rank, each_rank, uneven},
    {"barrier", none, none},
    {"bcast", none, one_block, rooted | works_in_output},
    {"exscan", one_block, one_block, reduces},
    {"gather", one_block, each_rank_at_root, rooted},
    {"gatherv", one_block, each_rank_at_root, rooted | uneven},
    {"neighbor_allgather", one_block, each_neighbor},
    {"neighbor_allgatherv", one_block, each_neighbor, uneven},
    {"neighbor_alltoall", each_neighbor, each_neighbor},
    {"neighbor_alltoallv", each_neighbor, each_neighbor, uneven},
    {"neighbor_alltoallw", each_neighbor, each_neighbor, uneven},
    {"reduce", one_block, one_block_at_root, rooted | reduces},
    {"reduce_scatter", each_rank, one_block, reduces | uneven},
    {"reduce_scatter_block", each_rank, one_block, reduces},
    {"scan", one_block, one_block, reduces},
    {"scatter", each_rank_at_root, one_block, rooted},
    {"scatterv", each_rank_at_root, one_block, rooted | uneven},
}};

constexpr auto collective_list = [] {
  std::array<Collective, collective_count> list{};
  for (int index = 0; index < collective_count; ++index)
    list[index] = static_cast<Collective>(index);
  return list;
}();

}  // namespace

std::span<const Collective> all_collectives() {
  return collective_list;
}

const Traits& traits_of(Collective collective) {
  return collective_traits[static_cast<int>(collective)];
}

std::string_view name_of(Collective collective) {
  return traits_of(collective).name;
}

Collective parse_collective(std::string_view name) {
  for (const Collective collective : collective_list) {
    if (name_of(collective) == name) return collective;
  }
  std::vector<std::string> names;
  names.reserve(collective_count);
  for (const Collective collective : collective_list)
    names.emplace_back(name_of(collective));
  throw InputError("unknown collective '{}'; {}", name, offer_choices(name, names));
}

}  // namespace tutti::coll

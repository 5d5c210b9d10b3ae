#include "tools/tune/formats/openmpi_catalogue.hpp"

#include <algorithm>

namespace tutti::tools::tune::openmpi {
namespace {

// Left out are the `two_proc` algorithms, which fail on other communicators, and the gather and
// broadcast of allgatherv, whose one long element would defeat the rules for broadcasts.
std::vector<Entry> all_entries() {
  using enum coll::Collective;
  using enum Algorithm::Trait;
  using enum Entry::Hazard;
  return {
      {allgather,
       0,
       Size::all_blocks,
       {{1, "linear"},
        {2, "bruck", radix},
        {3, "recursive_doubling"},
        {4, "ring"},
        {5, "neighbor"}},
       reads_ignored_type | sizes_differ},
      {allgatherv,
       1,
       Size::block,
       {{2, "bruck"}, {3, "ring"}, {4, "neighbor"}},
       reads_ignored_type | sizes_differ},
      {allreduce,
       2,
       Size::block,
       {{1, "basic_linear"},
        {2, "nonoverlapping"},
        {3, "recursive_doubling"},
        {4, "ring", reorders},
        {5, "segmented_ring", segments | segments_blocks | reorders},
        {6, "rabenseifner"}}},
      {alltoall,
       3,
       Size::all_blocks,
       {{1, "linear"}, {2, "pairwise"}, {3, "modified_bruck", same_types}, {4, "linear_sync"}},
       reads_ignored_type},
      {alltoallv, 4, Size::useless, {{1, "basic_linear"}, {2, "pairwise"}}},
      {barrier,
       6,
       Size::useless,
       {{1, "linear"}, {2, "double_ring"}, {3, "recursive_doubling"}, {4, "bruck"}, {6, "tree"}}},
      {bcast,
       7,
       Size::block,
       {{1, "basic_linear"},
        {2, "chain", segments | chains},
        {3, "pipeline", segments},
        {4, "split_binary_tree", segments | same_types},
        {5, "binary_tree", segments},
        {6, "binomial", segments},
        {7, "knomial", segments},
        {8, "scatter_allgather", same_types},
        {9, "scatter_allgather_ring", same_types}}},
      {exscan, 8, Size::useless, {{1, "linear"}, {2, "recursive_doubling"}}},
      {gather,
       9,
       Size::useless,
       {{1, "basic_linear"}, {2, "binomial"}, {3, "linear_sync"}},
       reads_ignored_type},
      {reduce,
       11,
       Size::block,
       {{1, "linear"},
        {2, "chain", segments | chains | reorders},
        {3, "pipeline", segments | reorders},
        {4, "binary", segments | reorders},
        {5, "binomial", segments | reorders},
        {6, "in-order_binary", segments},
        {7, "rabenseifner"}}},
      {reduce_scatter,
       12,
       Size::all_blocks,
       {{1, "non-overlapping"},
        {2, "recursive_halving", reorders},
        {3, "ring", reorders},
        {4, "butterfly"}}},
      {reduce_scatter_block,
       13,
       Size::all_blocks,
       {{1, "basic_linear"},
        {2, "recursive_doubling"},
        {3, "recursive_halving", reorders},
        {4, "butterfly"}}},
      {scan, 14, Size::useless, {{1, "linear"}, {2, "recursive_doubling"}}},
      {scatter,
       15,
       Size::useless,
       {{1, "basic_linear"}, {2, "binomial"}, {3, "linear_nb"}},
       reads_ignored_type},
  };
}

}  // namespace

const Entry* entry_of(coll::Collective collective) {
  static const std::vector<Entry> entries = all_entries();
  const auto found = std::ranges::find(entries, collective, &Entry::collective);
  return found == entries.end() ? nullptr : &*found;
}

}  // namespace tutti::tools::tune::openmpi

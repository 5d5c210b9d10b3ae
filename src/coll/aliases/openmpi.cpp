// Open MPI's names for its algorithms, as `ompi_info` spells them.

#include "coll/aliases/table.hpp"

namespace tutti::coll::aliases {
namespace {

constexpr Restriction element_for_each_rank{
    "an element for each rank", [](const Call& call, const Choice&) {
      return !call.few_elements && call.output.count() >= call.peers.size();
    }};

constexpr Restriction commutative_and_long{
    "a commutative operation, and an element for each rank that does not sit out",
    [](const Call& call, const Choice&) { return call.commutative && is_long(call); }};

// Open MPI has one way to exchange in place, whichever algorithm was chosen.
constexpr std::string_view swap_in_place = "in_place_swap,order=ring,empty=skipped";
constexpr Restriction separate_buffers{
    "a send buffer of its own", [](const Call& call, const Choice&) { return !call.in_place; }};

constexpr Row openmpi_rows[] = {
    {"allgather", "bruck", exact, "bruck,buffers=staged"},
    {"allgatherv", "bruck", exact, "bruck"},
    {"allgather allgatherv", "two_proc", exact, "direct"},
    {"allgather allgatherv", "neighbor", exact, "neighbor_exchange"},
    {"allgather allgatherv", "ring", exact, "ring"},
    {"allgather allgatherv", "sparbit", exact, "sparbit"},
    {"allgather", "direct-messaging", exact, "direct,order=ahead"},
    {"allgather", "linear", exact, "gather_bcast,gather=selector:openmpi,bcast=selector:openmpi"},
    {"allgather", "recursive_doubling", exact, "recursive_doubling", &needs::power_of_two,
     "bruck,buffers=staged"},
    {"allgather", "han", nearest, "two_level"},
    {"allgatherv", "default", exact, "gather_bcast,gather=selector:openmpi,bcast=selector:openmpi"},

    {"allreduce", "allgather_reduce", exact, "allgather_reduce,allgather=selector:openmpi"},
    {"allreduce", "rabenseifner", exact, "rabenseifner,cut=halves,fold=shared", &empty_or_long,
     "openmpi:basic_linear"},
    {"allreduce", "recursive_doubling", exact, "recursive_doubling"},
    {"allreduce", "basic_linear", exact,
     "reduce_bcast,reduce=openmpi:linear,bcast=openmpi:basic_linear"},
    {"allreduce", "nonoverlapping", exact,
     "reduce_bcast,reduce=selector:openmpi,bcast=selector:openmpi"},
    {"allreduce", "ring segmented_ring", exact, "ring,lead=1", &element_for_each_rank,
     "recursive_doubling"},
    {"allreduce", "han", nearest, "two_level,segment=64KiB"},

    {"alltoall alltoallv", "pairwise", exact, "pairwise_shift", &separate_buffers, swap_in_place},
    {"alltoall", "modified_bruck", exact, "bruck", &separate_buffers, swap_in_place},
    {"alltoall", "two_proc", exact, "linear", &separate_buffers, swap_in_place},
    {"alltoall", "linear", exact, "linear,order=behind", &separate_buffers, swap_in_place},
    {"alltoall", "linear_sync", exact, "windowed,window=1073741824,batch=1", &separate_buffers,
     swap_in_place},
    {"alltoall", "han", nearest, "mesh"},
    {"alltoallv", "basic_linear", exact, "linear,empty=sent", &separate_buffers, swap_in_place},

    {"barrier", "bruck", exact, "dissemination"},
    {"barrier", "double_ring", exact, "double_ring"},
    {"barrier", "linear", exact, "linear"},
    {"barrier", "two_proc", exact, "recursive_exchange", &needs::two_ranks},
    {"barrier", "recursive_doubling", exact, "recursive_exchange,fold=tail"},
    {"barrier", "tree", exact, "tree"},
    {"barrier", "han", nearest, "two_level"},

    {"bcast", "binomial", exact, "binomial,first=near,pace=at_once"},
    {"bcast", "chain", exact, "chain,chains=4,segment=0"},
    {"bcast", "pipeline", exact, "chain,segment=0"},
    {"bcast", "binary_tree", exact, "kary,siblings=strided,segment=0"},
    {"bcast", "knomial", exact, "knomial"},
    {"bcast", "basic_linear", exact, "linear"},
    {"bcast", "scatter_allgather", exact, "scatter_doubling_allgather", &element_for_each_rank,
     "linear"},
    {"bcast", "scatter_allgather_ring", exact, "scatter_ring_allgather", &element_for_each_rank,
     "linear"},
    {"bcast", "split_binary_tree", exact, "split_binary"},
    {"bcast", "han", nearest, "two_level,segment=64KiB"},

    {"gather", "binomial", exact, "binomial"},
    {"gather", "basic_linear", exact, "linear,pace=in_turn"},
    {"gather", "linear_sync", exact, "linear_paced,first_segment=0"},
    {"gather", "han", nearest, "two_level"},
    {"gatherv", "basic", exact, "linear,pace=in_turn,empty=skipped"},

    {"neighbor_*", "basic", exact, "direct"},

    {"reduce", "binomial", exact, "binomial,pace=at_once"},
    {"reduce", "chain", exact, "chain,chains=4,segment=0"},
    {"reduce", "pipeline", exact, "chain,segment=0"},
    {"reduce", "in-order_binary", exact, "in_order_binary"},
    {"reduce", "binary", exact, "kary,siblings=strided,segment=0"},
    {"reduce", "knomial", exact, "knomial"},
    {"reduce", "linear", exact, "linear,pace=in_turn"},
    {"reduce", "rabenseifner", exact, "rabenseifner,cut=halves,fold=shared", &commutative_and_long,
     "openmpi:linear"},
    {"reduce", "han", nearest, "two_level,segment=64KiB"},

    {"reduce_scatter reduce_scatter_block", "recursive_halving", exact, "recursive_halving"},
    {"reduce_scatter", "butterfly", exact, "butterfly,blocks=swapped"},
    {"reduce_scatter", "non-overlapping", exact,
     "reduce_then_scatter,reduce=selector:openmpi,scatter=selector:openmpi"},
    {"reduce_scatter", "ring", exact, "ring,buffers=staged"},
    {"reduce_scatter_block", "butterfly", exact, "butterfly", &needs::power_of_two,
     "butterfly,blocks=swapped"},
    {"reduce_scatter_block", "recursive_doubling", exact, "recursive_doubling"},
    {"reduce_scatter_block", "basic_linear", exact,
     "reduce_then_scatter,reduce=selector:openmpi,scatter=selector:openmpi"},

    {"exscan scan", "linear", exact, "chain,segment=0"},
    {"exscan scan", "recursive_doubling", exact, "recursive_doubling"},

    {"scatter", "binomial", exact, "binomial"},
    {"scatter", "basic_linear", exact, "linear,pace=in_turn"},
    {"scatter", "linear_nb", exact, "linear_paced,window=0"},
    {"scatter", "han", nearest, "two_level"},
    {"scatterv", "basic", exact, "linear,pace=in_turn,empty=skipped"},
};

}  // namespace

constexpr Table openmpi{.prefix = "openmpi:", .rows = openmpi_rows, .skips_empty_calls = true};

}  // namespace tutti::coll::aliases

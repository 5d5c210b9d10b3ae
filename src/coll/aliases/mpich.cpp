// MPICH's names for its algorithms, as its control variables spell them. Those that begin with
// `sched_` or `tsp_` are for its non-blocking calls.

#include "coll/aliases/table.hpp"

namespace tutti::coll::aliases {
namespace {

constexpr Restriction builtin_and_long{
    "a predefined operation, and an element for each rank that does not sit out",
    [](const Call& call, const Choice&) { return call.builtin_op && is_long(call); }};

constexpr Restriction in_place_call{"MPI_IN_PLACE",
                                    [](const Call& call, const Choice&) { return call.in_place; }};

constexpr Row mpich_rows[] = {
    {"allgather allgatherv", "brucks sched_brucks tsp_brucks", exact, "bruck,buffers=staged"},
    {"allgather allgatherv", "recursive_doubling sched_recursive_doubling", exact,
     "recursive_doubling", &needs::power_of_two, "selector:mpich"},
    {"allgather allgatherv", "tsp_recexch_doubling", exact, "recursive_exchange"},
    {"allgather allgatherv", "tsp_recexch_halving", exact, "recursive_exchange,first=far"},
    {"allgather allgatherv", "tsp_ring", exact, "ring"},
    {"allgather", "k_brucks", exact, "bruck"},
    {"allgather", "recexch_doubling", exact, "recursive_exchange"},
    {"allgather", "recexch_halving", exact, "recursive_exchange,first=far"},
    {"allgather", "ring sched_ring", exact, "ring"},
    {"allgather", "circ_graph", nearest, "circulant"},
    {"allgatherv", "ring", exact, "ring,segment=32KiB,empty=skipped"},
    {"allgatherv", "sched_ring", nearest, "ring,segment=32KiB,empty=skipped"},

    {"allreduce", "reduce_scatter_allgather", exact, "rabenseifner", &empty_or_long,
     "recursive_doubling"},
    {"allreduce", "sched_reduce_scatter_allgather", exact, "rabenseifner,cut=long_last",
     &empty_or_long, "recursive_doubling"},
    {"allreduce", "tsp_recexch_reduce_scatter_recexch_allgatherv k_reduce_scatter_allgather", exact,
     "rabenseifner,cut=long_last,empty=sent"},
    {"allreduce", "recursive_doubling sched_recursive_doubling", exact, "recursive_doubling"},
    {"allreduce", "tsp_recexch_single_buffer tsp_recexch_multiple_buffer recexch", exact,
     "recursive_multiplying,k=2"},
    {"allreduce", "sched_naive", exact, "reduce_bcast,reduce=selector:mpich,bcast=selector:mpich"},
    {"allreduce", "ring tsp_ring", exact, "ring,cut=short_last"},
    {"allreduce", "tsp_tree tree", exact, "tree,shape=kary"},
    {"allreduce", "recursive_multiplying", nearest, "recursive_multiplying,k=2"},
    {"allreduce", "smp sched_smp", nearest, "two_level"},

    {"alltoall alltoallv alltoallw", "pairwise_sendrecv_replace sched_inplace", exact,
     "in_place_swap", &in_place_call, "selector:mpich"},
    {"alltoall alltoallv alltoallw", "scattered", exact, "windowed"},
    {"alltoall alltoallv", "tsp_scattered", exact, "windowed,window=64,batch=4,empty=sent"},
    {"alltoallv alltoallw", "tsp_inplace", exact, "in_place_swap", &in_place_call,
     "selector:mpich"},
    {"alltoallv alltoallw", "sched_blocked tsp_blocked", exact, "windowed"},
    {"alltoall", "brucks k_brucks sched_brucks tsp_brucks", exact, "bruck"},
    {"alltoall", "pairwise sched_pairwise", exact, "pairwise_xor"},
    {"alltoall", "tsp_ring", exact, "ring_forward"},
    {"alltoall", "sched_permuted_sendrecv", exact, "windowed"},

    {"barrier", "dissemination k_dissemination sched_recursive_doubling tsp_k_dissemination", exact,
     "dissemination"},
    {"barrier", "recexch tsp_recexch", exact, "recursive_exchange"},
    {"barrier", "smp", nearest, "two_level"},

    {"bcast", "binomial sched_binomial", exact, "binomial"},
    {"bcast", "tsp_ring", exact, "chain,segment=0"},
    {"bcast", "tsp_tree tree", exact, "kary,segment=0"},
    {"bcast", "pipelined_tree", exact, "kary,segment=8KiB"},
    {"bcast", "scatter_recursive_doubling_allgather", exact, "scatter_doubling_allgather"},
    {"bcast", "tsp_scatterv_recexch_allgatherv", exact,
     "scatter_doubling_allgather,numbering=depth_first,extra=folded"},
    {"bcast", "scatter_ring_allgather", exact, "scatter_ring_allgather"},
    {"bcast", "circ_graph", nearest, "circulant"},
    {"bcast", "sched_scatter_recursive_doubling_allgather", nearest, "scatter_doubling_allgather"},
    {"bcast", "sched_scatter_ring_allgather tsp_scatterv_ring_allgatherv", nearest,
     "scatter_ring_allgather"},
    {"bcast", "topology_aware topology_aware_k topology_wave", nearest, "topology_tree"},
    {"bcast", "smp sched_smp", nearest, "two_level"},

    {"gather", "binomial sched_binomial", exact, "binomial"},
    {"gather", "tsp_tree", exact, "knomial,k=2,numbering=depth_first"},
    {"gatherv", "linear tsp_linear", exact, "linear,empty=skipped"},

    {"neighbor_*", "sched_linear tsp_linear", exact, "direct"},

    {"reduce", "binomial sched_binomial", exact, "binomial"},
    {"reduce", "tsp_ring", exact, "chain,segment=0"},
    {"reduce", "tsp_tree", exact, "kary,segment=0"},
    {"reduce", "reduce_scatter_gather", exact, "rabenseifner", &builtin_and_long, "binomial"},
    {"reduce", "sched_reduce_scatter_gather", exact, "rabenseifner,cut=long_last",
     &builtin_and_long, "binomial"},
    {"reduce", "circ_graph", nearest, "circulant"},
    {"reduce", "smp sched_smp", nearest, "two_level"},

    {"reduce_scatter reduce_scatter_block", "pairwise sched_pairwise", exact, "pairwise"},
    {"reduce_scatter reduce_scatter_block", "recursive_doubling sched_recursive_doubling", exact,
     "recursive_doubling"},
    {"reduce_scatter reduce_scatter_block", "recursive_halving sched_recursive_halving", exact,
     "recursive_halving"},
    {"reduce_scatter reduce_scatter_block", "tsp_recexch", exact, "recursive_halving,empty=sent"},
    {"reduce_scatter", "noncommutative sched_noncommutative", nearest, "butterfly"},
    {"reduce_scatter_block", "noncommutative sched_noncommutative", exact, "butterfly",
     &needs::power_of_two, "selector:mpich"},

    {"exscan scan", "recursive_doubling sched_recursive_doubling", exact, "recursive_doubling"},
    {"scan", "tsp_recursive_doubling", exact, "recursive_doubling"},
    {"scan", "smp sched_smp", nearest, "two_level"},

    {"scatter", "binomial sched_binomial", exact, "binomial"},
    {"scatter", "tsp_tree", exact, "knomial,k=2,numbering=depth_first"},
    {"scatterv", "linear tsp_linear", exact, "linear,empty=skipped"},
};

}  // namespace

constexpr Table mpich{.prefix = "mpich:", .rows = mpich_rows, .skips_empty_calls = true};

}  // namespace tutti::coll::aliases

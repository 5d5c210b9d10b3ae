// SMPI's names for its algorithms and selectors.

#include "coll/aliases/table.hpp"

namespace tutti::coll::aliases {
namespace {

constexpr Restriction plain_operands{
    "a commutative operation on a predefined type",
    [](const Call& call, const Choice&) { return call.commutative && call.builtin_type; }};

constexpr Restriction short_blocks{"blocks of at most 90 KiB", [](const Call& call, const Choice&) {
                                     return call.input.count() <= 90 << 10;
                                   }};

constexpr Restriction segment_for_each_rank{
    "a segment for each rank", [](const Call& call, const Choice& choice) {
      return call.output.count() * call.unit_bytes / call.peers.size() >= choice["segment"].number;
    }};

// SMPI cuts vectors of middle length, up to a size that grows with the number of ranks.
constexpr Restriction no_gain_from_segments{
    "a vector that is too short or too long for segments of 1 KiB",
    [](const Call& call, const Choice&) {
      const double kibibytes = static_cast<double>(call.input.count() * call.unit_bytes) / 1024;
      const int ranks = call.peers.size();
      return ranks < 8 || kibibytes < 2 || call.input.count() == 1 ||
             ranks <= 0.6016 * kibibytes + 1.3496;
    }};

constexpr Row smpi_rows[] = {
    {"allgather allgatherv", "default", exact, "direct"},
    {"allgather allgatherv", "GB", exact, "gather_bcast"},
    {"allgather allgatherv", "ompi_neighborexchange", exact, "neighbor_exchange", nullptr,
     "pairwise"},
    {"allgather allgatherv", "ring", exact, "pairwise"},
    {"allgather allgatherv", "pair", exact, "pairwise,partners=xor"},
    {"allgather", "bruck", exact, "bruck"},
    {"allgather", "spreading_simple", exact, "direct,order=ahead"},
    {"allgather", "2dmesh", exact, "mesh"},
    {"allgather", "3dmesh", exact, "mesh,dimensions=3"},
    {"allgather", "rdb", exact, "recursive_doubling"},
    {"allgather", "rhv", exact, "recursive_exchange,first=far"},
    {"allgather", "NTSLR", exact, "ring"},
    {"allgather", "loosely_lr", nearest, "locality_bruck"},
    {"allgather", "NTSLR_NB", nearest, "ring"},
    {"allgather", "mvapich2_smp", nearest, "two_level"},
    {"allgather", "smp_simple", nearest, "two_level,inter=direct"},
    {"allgather", "SMP_NTS", nearest, "two_level,inter=ring"},
    {"allgatherv", "ompi_bruck", exact, "bruck"},
    {"allgatherv", "mpich_rdb", exact_skipping_empty, "recursive_doubling"},
    {"allgatherv", "mpich_ring", exact, "ring,empty=skipped"},

    {"allreduce", "lr", exact, "equal_ring"},
    {"allreduce", "rab", exact, "rabenseifner,cut=halves,fold=shared,empty=sent"},
    {"allreduce", "mvapich2_rs", exact, "rabenseifner,cut=long_last", &empty_or_long,
     "recursive_doubling"},
    {"allreduce", "rab_rdb", exact, "rabenseifner,cut=long_last,empty=sent"},
    {"allreduce", "rdb", exact, "recursive_doubling"},
    {"allreduce", "redbcast", exact, "reduce_bcast"},
    {"allreduce", "default", exact, "reduce_bcast,reduce=smpi:default,bcast=smpi:default"},
    {"allreduce", "ompi_ring_segmented", exact, "ring,segment=1MiB,lead=1", &segment_for_each_rank,
     "smpi:lr"},
    {"allreduce", "rab2", nearest,
     "reduce_scatter_allgather,reduce_scatter=pairwise,allgather=direct"},
    {"allreduce", "rab1", nearest,
     "reduce_scatter_allgather,reduce_scatter=recursive_halving,allgather=direct"},
    {"allreduce", "smp_rdb mvapich2_two_level", nearest, "two_level"},
    {"allreduce", "smp_rsag_rab", nearest, "two_level,inter=rabenseifner"},
    {"allreduce", "smp_rsag smp_rsag_lr", nearest, "two_level,inter=ring"},
    {"allreduce", "smp_binomial", nearest, "two_level,inter=tree"},
    {"allreduce", "smp_binomial_pipeline", nearest, "two_level,inter=tree,segment=4KiB"},

    {"alltoall alltoallv", "ring_mpi_barrier", exact, "pairwise_shift,sync=barriers"},
    {"alltoall alltoallv", "ring_light_barrier", exact, "pairwise_shift,sync=handshakes"},
    {"alltoall alltoallv", "ring_one_barrier", exact, "pairwise_shift,sync=one_barrier"},
    {"alltoall alltoallv", "pair", exact, "pairwise_xor"},
    {"alltoall alltoallv", "pair_mpi_barrier", exact, "pairwise_xor,sync=barriers"},
    {"alltoall alltoallv", "pair_light_barrier", exact, "pairwise_xor,sync=handshakes"},
    {"alltoall alltoallv", "pair_one_barrier", exact, "pairwise_xor,sync=one_barrier"},
    {"alltoallv alltoallw", "default", exact, "linear,empty=sent"},
    {"alltoall", "rdb", exact, "allgather_select"},
    {"alltoall", "bruck", exact, "bruck"},
    {"alltoall", "basic_linear", exact, "linear,order=behind,empty=sent"},
    {"alltoall", "2dmesh", exact, "mesh_2d"},
    {"alltoall", "3dmesh", exact, "mesh_3d"},
    {"alltoall", "ring", exact, "pairwise_shift"},
    {"alltoall", "pair_rma", nearest, "pairwise_xor,sync=one_barrier"},
    {"alltoall", "mvapich2_scatter_dest", nearest, "windowed,window=4,empty=sent"},
    {"alltoallv", "ompi_basic_linear", exact, "linear,empty=sent"},
    {"alltoallv", "ring mvapich2", exact, "pairwise_xor"},
    {"alltoallv", "bruck mpich", exact, "windowed,window=4,empty=sent"},

    {"barrier", "ompi_bruck", exact, "dissemination"},
    {"barrier", "ompi_doublering", exact, "double_ring"},
    {"barrier", "default ompi_basic_linear", exact, "linear"},
    {"barrier", "ompi_two_procs", exact, "recursive_exchange", &needs::two_ranks},
    {"barrier", "ompi_recursivedoubling mvapich2_pair", exact, "recursive_exchange,fold=tail"},
    {"barrier", "ompi_tree", exact, "tree"},
    {"barrier", "mpich_smp", nearest, "two_level"},

    {"bcast", "default binomial_tree", exact, "binomial"},
    {"bcast", "flattree", exact, "linear"},
    {"bcast", "scatter_rdb_allgather", exact, "scatter_doubling_allgather"},
    {"bcast", "scatter_LR_allgather", exact, "scatter_ring_allgather"},
    {"bcast", "flattree_pipeline", nearest, "chain,chains=1048576,segment=8KiB"},
    {"bcast", "ompi_pipeline", nearest, "chain,segment=128KiB"},
    {"bcast", "NTSL NTSL_Isend arrival_pattern_aware arrival_pattern_aware_wait", nearest,
     "chain,segment=8KiB"},
    {"bcast", "NTSB", nearest, "kary,segment=8KiB,pace=in_turn"},
    {"bcast", "mvapich2_knomial_intra_node mvapich2_intra_node", nearest, "knomial"},
    {"bcast", "arrival_scatter", nearest, "scatter_ring_allgather"},
    {"bcast", "ompi_split_bintree", nearest, "split_binary,segment=1KiB"},
    {"bcast", "SMP_binomial", nearest, "two_level"},
    {"bcast", "SMP_linear", nearest, "two_level,inter=chain,intra=chain,segment=8KiB"},
    {"bcast", "SMP_binary", nearest, "two_level,inter=kary,intra=kary,segment=8KiB"},
    {"bcast", "mvapich2_inter_node", nearest, "two_level,intra=knomial"},

    {"gather gatherv", "default", exact, "linear"},
    {"gather", "ompi_binomial", exact, "binomial"},
    {"gather", "ompi_basic_linear", exact, "linear,pace=in_turn"},
    {"gather", "ompi_linear_sync", exact, "linear_paced", &short_blocks,
     "linear_paced,first_segment=32KiB"},
    {"gather", "mvapich2_two_level", nearest, "two_level,inter=linear"},

    {"reduce", "binomial", exact_skipping_empty, "binomial"},
    {"reduce", "ompi_binomial", exact, "binomial,pace=at_once", &no_gain_from_segments,
     "binomial,segment=1KiB,pace=at_once"},
    {"reduce", "ompi_in_order_binary", exact, "in_order_binary"},
    {"reduce", "default", exact, "linear", &plain_operands, "smpi:flat_tree"},
    {"reduce", "flat_tree ompi_basic_linear", exact, "linear,pace=in_turn"},
    {"reduce", "rab", exact, "rabenseifner,cut=halves,fold=shared,gather=redundant"},
    {"reduce", "scatter_gather", exact_skipping_empty, "rabenseifner,cut=long_last,short=padded"},
    {"reduce", "ompi_pipeline", nearest, "chain"},
    {"reduce", "ompi_chain", nearest, "chain,chains=4"},
    {"reduce", "NTSL arrival_pattern_aware", nearest, "chain,segment=8KiB"},
    {"reduce", "ompi_binary", nearest, "kary,siblings=strided,segment=32KiB"},
    {"reduce", "mvapich2_knomial", nearest, "knomial"},
    {"reduce", "mvapich2_two_level", nearest, "two_level"},

    {"reduce_scatter reduce_scatter_block", "ompi_butterfly", exact, "butterfly,blocks=swapped"},
    {"reduce_scatter reduce_scatter_block", "mpich_pair", exact, "pairwise"},
    {"reduce_scatter reduce_scatter_block", "mpich_rdb", exact, "recursive_doubling"},
    {"reduce_scatter reduce_scatter_block", "ompi_ring", exact, "ring"},
    {"reduce_scatter", "mpich_noncomm", nearest, "butterfly"},
    {"reduce_scatter", "ompi_basic_recursivehalving", nearest, "recursive_halving"},
    {"reduce_scatter_block", "mpich_noncomm", exact, "butterfly"},
    {"reduce_scatter_block", "ompi_basic_recursivehalving", exact, "recursive_halving"},

    {"exscan scan", "default", exact, "direct"},

    {"scatter scatterv", "default", exact, "linear"},
    {"scatter", "ompi_binomial", exact, "binomial,first=near"},
    {"scatter", "ompi_basic_linear", exact, "linear,pace=in_turn"},
    {"scatter", "ompi_linear_nb", exact, "linear_paced,window=0"},
    {"scatter", "mvapich2_two_level_binomial", nearest, "two_level"},
    {"scatter", "mvapich2_two_level_direct", nearest, "two_level,inter=linear"},

    {"*", "automatic", nearest, "selector:auto"},
    {"*", "default", nearest, "selector:smpi"},
    {"*", "impi", nearest, "selector:impi"},
    {"*", "mpich", nearest, "selector:mpich"},
    {"*", "mvapich2", nearest, "selector:mvapich2"},
    {"*", "ompi", nearest, "selector:ompi"},
};

}  // namespace

constexpr Table smpi{.prefix = "smpi:", .rows = smpi_rows};

}  // namespace tutti::coll::aliases

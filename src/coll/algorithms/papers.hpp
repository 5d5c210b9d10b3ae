#pragma once

// The papers that several algorithms come from.

#include <string_view>

namespace tutti::coll::paper {

inline constexpr std::string_view bine =
    "De Sensi et al., Bine Trees: Enhancing Collective Operations by Optimizing Communication "
    "Locality, arXiv:2508.17311";

inline constexpr std::string_view bruck =
    "Bruck et al., Efficient Algorithms for All-to-all Communications in Multiport "
    "Message-Passing Systems, IEEE TPDS, 1997";

inline constexpr std::string_view circulant =
    "Träff, Optimal, Non-pipelined Reduce-scatter and Allreduce Algorithms, arXiv:2410.14234";

inline constexpr std::string_view circulant_broadcast =
    "Träff, Optimal Broadcast Schedules in Logarithmic Time with Applications to Broadcast, "
    "All-Broadcast, Reduction and All-Reduction, arXiv:2407.18004";

inline constexpr std::string_view dissemination =
    "Hensgen, Finkel and Manber, Two Algorithms for Barrier Synchronization, IJPP 17(1), 1988";

inline constexpr std::string_view exclusive_prefix_sums =
    "Träff, Communication Round and Computation Efficient Exclusive Prefix-Sums Algorithms (for "
    "MPI_Exscan), arXiv:2507.04785";

inline constexpr std::string_view han =
    "Luo et al., HAN: a Hierarchical AutotuNed Collective Communication Framework, IEEE Cluster, "
    "2020";

inline constexpr std::string_view mpich =
    "Thakur, Rabenseifner and Gropp, Optimization of Collective Communication Operations in "
    "MPICH, IJHPCA 19, 2005";

inline constexpr std::string_view nccl = "NVIDIA Collective Communication Library, version 2.30";

inline constexpr std::string_view pat =
    "Jeaugey, PAT: a New Algorithm for All-gather and Reduce-scatter Operations at Scale, "
    "arXiv:2506.20252";

inline constexpr std::string_view ring =
    "Patarasuk and Yuan, Bandwidth Optimal All-reduce Algorithms for Clusters of Workstations, "
    "JPDC, 2009";

inline constexpr std::string_view swing =
    "De Sensi, Bonato, Saam and Hoefler, Swing: Short-cutting Rings for Higher Bandwidth "
    "Allreduce, NSDI, 2024";

inline constexpr std::string_view two_trees =
    "Sanders, Speck and Träff, Two-tree Algorithms for Full Bandwidth Broadcast, Reduction and "
    "Scan, Parallel Computing 35(12), 2009";

}  // namespace tutti::coll::paper

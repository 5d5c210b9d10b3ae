#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "base/gpu_manner.hpp"
#include "coll/language/call.hpp"

namespace tutti::coll::nccl {

// In NCCL's own order. Tutti has all but CollNet's, which are off by default.
enum class Shape : std::uint8_t { tree, ring, collnet_direct, collnet_chain, nvls, nvls_tree, pat };
inline constexpr std::array shape_names{
    "tree", "ring", "collnet_direct", "collnet_chain", "nvls", "nvls_tree", "pat"};

// In the order of GpuProtocol.
inline constexpr std::array protocol_names{"simple", "ll128", "ll"};

// Those that NCCL has algorithms for, and its names for them. It makes the rest of messages.
inline constexpr std::array tuned_collectives{
    Collective::bcast, Collective::reduce, Collective::allgather, Collective::reduce_scatter_block,
    Collective::allreduce};
inline constexpr std::array collective_names{"broadcast", "reduce", "allgather", "reducescatter",
                                             "allreduce"};

inline constexpr std::array variable_names{"NCCL_ALGO",          "NCCL_PROTO",
                                           "NCCL_MIN_NCHANNELS", "NCCL_MAX_NCHANNELS",
                                           "NCCL_NVLS_ENABLE",   "NCCL_PXN_DISABLE"};

inline constexpr int most_channels = 64;

// What NCCL's environment variables say.
struct Controls {
  // Each is NAME=VALUE. Throws InputError.
  explicit Controls(std::span<const std::string> variables = {}, bool ordered_nics = true);

  bool allows(const Call& call, Shape shape, GpuProtocol protocol) const;

  // A bit for each shape or protocol, in the order of `tuned_collectives`.
  using Masks = std::array<unsigned, tuned_collectives.size()>;

  Masks shapes{};
  Masks protocols{};
  int least_channels = 1;
  int greatest_channels = most_channels;
  bool nvls = true;
  bool pxn = true;
  bool ll128_between_nodes;  // where the NICs keep its order, or where it is asked for by name
};

}  // namespace tutti::coll::nccl

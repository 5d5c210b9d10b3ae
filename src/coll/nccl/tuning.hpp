#pragma once

// NCCL's own cost formula. It only chooses: times come from the network.

#include <optional>
#include <string>

#include "coll/nccl/controls.hpp"

namespace tutti::coll::nccl {

// In microseconds. Nothing if NCCL does not have that pair for the call.
std::optional<double> estimate(const Call& call, Shape shape, GpuProtocol protocol);

// The cheapest that the controls allow, as in "nccl_ring,protocol=ll". The collective is one of
// `tuned_collectives`. Throws InputError if they allow none.
std::string choose(const Call& call, const Controls& controls);

}  // namespace tutti::coll::nccl

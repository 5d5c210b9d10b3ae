#pragma once

#include <string_view>

#include "api/cuda/host.hpp"

namespace tutti::nccl {

// Host versions of the kernels with which nccl-tests fills its buffers and checks its results. Null
// for any other kernel. They make other numbers than the originals, but agree with each other.
cuda::HostVersion host_version_of(std::string_view signature);

}  // namespace tutti::nccl

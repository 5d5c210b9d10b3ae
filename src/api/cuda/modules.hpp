#pragma once

// The kernels and device variables that nvcc's code registers as a program loads. That may be
// before its rank has started, so one list serves the whole process.

#include <optional>

#include "api/cuda/call.hpp"

namespace tutti::cuda {

void register_kernel(const void* stub, const char* symbol);
void register_variable(const void* shadow, std::size_t bytes);

// The rest throw Error.
void require_kernel(const void* stub);

// The kernel takes its time. It does nothing, unless there is a host version of it.
Work work_of_kernel(const Call& call, const void* stub, dim3 grid, dim3 block, void** arguments);

// Its memory on the current device, which starts as zeros.
Block variable_of(Call& call, const void* shadow);

}  // namespace tutti::cuda

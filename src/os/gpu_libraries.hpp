#pragma once

#include <array>
#include <string>

// What programs bring of CUDA and NCCL.
namespace tutti::os {

// Tutti has a library of its own in the place of each.
inline constexpr std::array gpu_libraries{"libcudart.so.12", "libcudart.so.13", "libnccl.so.2"};

// Whether the program needs one of those, directly or not. Any file may be given. Throws InputError
// if it has a CUDA runtime whose place Tutti cannot take.
bool uses_gpus(const std::string& path);

// For a process that a script has started. Throws InputError if it has a real CUDA runtime.
void require_no_other_cuda();

}  // namespace tutti::os

#pragma once

// What a program can ask about a GPU of the node.

#include <cstdint>

namespace tutti::cuda {

// 0 for any feature that Tutti lacks.
int attribute_of(int gpu, int attribute);

// Fills a cudaDeviceProp, in the layout of CUDA 12 or of 13.
void write_properties(void* properties, int cuda_version, std::int32_t host_index, int gpu);

}  // namespace tutti::cuda

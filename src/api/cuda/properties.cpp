#include "api/cuda/properties.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "api/cuda/error.hpp"
#include "api/cuda/host.hpp"

namespace tutti::cuda {
namespace {

// Of the largest chip of a generation. Sizes are in KiB, and clocks in MHz.
struct Generation {
  int capability;
  int processors;
  int shared_memory;
  int cache;
  int clock;
  int bus_bits;
};

constexpr std::array<Generation, 4> generations{{{0, 80, 96, 6 << 10, 1530, 4096},
                                                 {80, 108, 164, 40 << 10, 1410, 5120},
                                                 {90, 132, 228, 50 << 10, 1980, 5120},
                                                 {100, 148, 228, 126 << 10, 1965, 7680}}};

// Its number as an attribute, and its offsets in the two layouts: 0 if that lacks it.
struct Property {
  int attribute;
  std::size_t in_12;
  std::size_t in_13;
  int value;
};

std::vector<Property> properties_of(int gpu) {
  const int capability = host->gpus.capability;
  const auto is_later = [=](const Generation& each) { return each.capability > capability; };
  const Generation& chip = *(std::ranges::find_if(generations, is_later) - 1);
  const int reserved = capability >= 80 ? 1 : 0;
  const auto memory_clock = static_cast<int>(host->gpus.memory_bandwidth * 4 / chip.bus_bits / 1e3);
  return {
      {1, 320, 320, 1024},  // the largest block, its sides, and those of a grid
      {2, 324, 324, 1024},
      {3, 328, 328, 1024},
      {4, 332, 332, 64},
      {5, 336, 336, INT32_MAX},
      {6, 340, 340, 65535},
      {7, 344, 344, 65535},
      {8, 296, 296, 48 << 10},    // shared memory of a block
      {9, 352, 352, 64 << 10},    // constant memory
      {10, 308, 308, 32},         // threads in a warp
      {11, 312, 312, INT32_MAX},  // the largest pitch
      {12, 304, 304, 64 << 10},   // registers of a block
      {13, 348, 0, chip.clock * 1000},
      {14, 368, 368, 512},  // alignment of textures
      {15, 384, 0, 1},      // copies overlap with kernels
      {16, 388, 384, chip.processors},
      {19, 400, 392, 1},  // it can map the host's memory
      {31, 576, 560, 1},  // kernels overlap
      {32, 580, 564, 1},  // ECC
      {cudaDevAttrPciBusId, 584, 568, gpu + 1},
      {36, 608, 0, memory_clock},
      {37, 612, 592, chip.bus_bits},
      {38, 616, 596, chip.cache << 10},
      {39, 624, 604, 2048},  // threads of a processor
      {40, 600, 584, 3},     // copy engines
      {41, 604, 588, 1},     // unified addresses
      {75, 360, 360, capability / 10},
      {76, 364, 364, capability % 10},
      {78, 628, 608, 1},  // streams have priorities
      {81, 640, 624, chip.shared_memory << 10},
      {82, 648, 632, 64 << 10},  // registers of a processor
      {83, 652, 636, 1},         // managed memory
      {89, 676, 656, 1},         // which the host may use at the same time
      {91, 684, 664, 1},         // registered memory keeps its address
      {95, 688, 668, 1},         // cooperative launches
      {97, 696, 672, (chip.shared_memory - reserved) << 10},
      {99, 728, 704, 1},    // memory can be registered
      {106, 712, 688, 32},  // blocks of a processor
      {116, 748, 724, 1},   // GPUDirect RDMA
      {120, 772, 748, capability >= 90},
  };
}

}  // namespace

int attribute_of(int gpu, int attribute) {
  require(attribute > 0 && attribute < cudaDevAttrMax);
  const std::vector<Property> all = properties_of(gpu);
  const auto found = std::ranges::find(all, attribute, &Property::attribute);
  return found == all.end() ? 0 : found->value;
}

void write_properties(void* properties, int cuda_version, std::int32_t host_index, int gpu) {
  constexpr std::size_t size_in_12 = 1032;
  require(properties != nullptr);
  std::memset(properties, 0, cuda_version == 12 ? size_in_12 : sizeof(cudaDeviceProp));
  for (const Property& each : properties_of(gpu)) {
    if (const std::size_t offset = cuda_version == 12 ? each.in_12 : each.in_13; offset != 0)
      std::memcpy(static_cast<char*>(properties) + offset, &each.value, sizeof each.value);
  }

  // The layouts start alike.
  auto& start = *static_cast<cudaDeviceProp*>(properties);
  const std::string name = host->gpus.model + " (simulated)";
  name.copy(start.name, sizeof start.name - 1);
  const std::array<std::int32_t, 4> uuid{0x74747554, 0, host_index, gpu};
  std::memcpy(&start.uuid, uuid.data(), sizeof start.uuid);
  start.totalGlobalMem = host->gpus.memory;
}

}  // namespace tutti::cuda

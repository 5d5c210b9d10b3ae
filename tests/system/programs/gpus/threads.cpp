// A program without MPI, with a thread for each GPU. It checks sums of 8-bit floats: all pairs of
// numbers, against a search for the nearest.
#include <nccl.h>

#include <cmath>
#include <cstdio>
#include <future>
#include <thread>
#include <vector>

double value_of(int code, int fraction_bits) {
  const int exponent = (code & 127) >> fraction_bits, steps = 1 << fraction_bits;
  const double fraction = static_cast<double>(code % steps) / steps;
  const int bias = fraction_bits == 3 ? 7 : 15;
  const double size = exponent == 0 ? fraction * std::pow(2, 1 - bias)
                                    : (1 + fraction) * std::pow(2, exponent - bias);
  return code < 128 ? size : -size;
}

int wrong_sums(int gpu, ncclComm_t comm, int fraction_bits) {
  const int finite = fraction_bits == 3 ? 127 : 124;
  std::vector<double> values;
  for (int code = 0; code < 256; ++code)
    values.push_back(value_of(code, fraction_bits));
  unsigned char* data;
  cudaMallocManaged(&data, 1 << 16);
  for (int pair = 0; pair < 1 << 16; ++pair)
    data[pair] = pair >> 8 * gpu;
  ncclAllReduce(data, data, 1 << 16, fraction_bits == 3 ? ncclFloat8e4m3 : ncclFloat8e5m2, ncclSum,
                comm, 0);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int pair = 0; pair < 1 << 16; ++pair) {
    if (pair % 128 >= finite || pair / 256 % 128 >= finite) continue;
    const double sum = values[pair % 256] + values[pair / 256];
    int best = 0;
    for (int code = 1; code < finite; ++code) {
      const double gain =
          std::abs(values[best] - std::abs(sum)) - std::abs(values[code] - std::abs(sum));
      if (gain > 0 || (gain == 0 && code % 2 == 0)) best = code;
    }
    wrong += values[data[pair]] != std::copysign(values[best], sum);
  }
  return wrong;
}

// A function in a stream wakes a thread that waits for it outside CUDA.
void wait_for_stream() {
  std::promise<void> reached;
  cudaLaunchHostFunc(
      0, [](void* it) { static_cast<std::promise<void>*>(it)->set_value(); }, &reached);
  reached.get_future().wait();
}

int main() {
  int count = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&count))
    return std::puts(cudaGetErrorString(error)), 1;
  wait_for_stream();
  ncclUniqueId id;
  ncclGetUniqueId(&id);
  int wrong[2] = {-1, -1};
  const auto work = [&](int gpu) {
    ncclComm_t comm;
    cudaSetDevice(gpu);
    if (ncclCommInitRank(&comm, 2, id, gpu) != ncclSuccess) return;
    wrong[gpu] = wrong_sums(gpu, comm, 2) + wrong_sums(gpu, comm, 3);
    wait_for_stream();
    ncclCommDestroy(comm);
  };
  std::thread first(work, 0), second(work, 1);
  first.join(), second.join();
  std::printf("%d GPUs, %d and %d wrong\n", count, wrong[0], wrong[1]);
}

#pragma once

#include "api/cuda/call.hpp"

namespace tutti::cuda {

// Bytes in rows at equal distances. Most copies have one row.
struct Rows {
  const void* start = nullptr;
  std::size_t pitch = 0;
};

struct Copy {
  Rows to;
  Rows from;
  std::size_t width = 0;
  std::size_t height = 1;
  cudaMemcpyKind kind = cudaMemcpyDefault;
};

inline Copy plain_copy(const void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return {{to, bytes}, {from, bytes}, bytes, 1, kind};
}

// Whether the function has Async in its name. That is only a part of whether the host waits.
enum class Form : bool { plain, async };

// These throw Error.
void submit_copy(Call& call, const Copy& copy, cudaStream_t stream, Form form);
Work work_of_copy(const Call& call, const Copy& copy);
void submit_fill(Call& call, Rows to, int value, std::size_t width, std::size_t height,
                 cudaStream_t stream, Form form);

}  // namespace tutti::cuda

#pragma once

#include "cuda_functions.hpp"

namespace tutti::cuda {

// The call in progress returns this.
struct Error {
  cudaError_t code;
};

inline void require(bool holds, cudaError_t code = cudaErrorInvalidValue) {
  if (!holds) throw Error{code};
}

// Where the program wants an answer.
template <class T>
T& out(T* place) {
  require(place != nullptr);
  return *place;
}

}  // namespace tutti::cuda

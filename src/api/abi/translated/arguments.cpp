#include "translated/arguments.hpp"

#include <algorithm>
#include <cstring>

namespace tutti::translated {

ShorterText::ShorterText(char* place, int room, int* length)
    : place_(place), room_(room), length_(length) {
  text_.front() = '\0';
}

ShorterText::~ShorterText() {
  if (place_ == nullptr) return;
  const int length = static_cast<int>(strnlen(text_.data(), room_ - 1));
  *std::copy_n(text_.data(), length, place_) = '\0';
  if (length_ != nullptr) *length_ = length;
}

void* in_place(void* buffer) {
  return buffer == MPI_IN_PLACE ? reinterpret_cast<void*>(inner_in_place) : buffer;
}

const void* in_place(const void* buffer) {
  return in_place(const_cast<void*>(buffer));
}

#ifdef MPI_BUFFER_AUTOMATIC
void* attached(void* buffer) {
  return buffer == MPI_BUFFER_AUTOMATIC ? reinterpret_cast<void*>(inner_buffer_automatic) : buffer;
}

Detached::~Detached() {
  if (place_ && *place_ == attached(MPI_BUFFER_AUTOMATIC)) *place_ = MPI_BUFFER_AUTOMATIC;
}
#else
void* attached(void* buffer) {
  return buffer;
}

Detached::~Detached() = default;
#endif

int* weights_for(const int* weights) {
  const char* const name = weights == MPI_UNWEIGHTED      ? "MPI_UNWEIGHTED"
                           : weights == MPI_WEIGHTS_EMPTY ? "MPI_WEIGHTS_EMPTY"
                                                          : nullptr;
  return name ? *static_cast<int**>(Target(name).address()) : const_cast<int*>(weights);
}

MPI_Offset displacement(MPI_Offset offset) {
  return offset == MPI_DISPLACEMENT_CURRENT ? inner_displacement_current : offset;
}

MPI_T_pvar_handle pvar_handle(MPI_T_pvar_handle handle) {
  if (handle != MPI_T_PVAR_ALL_HANDLES) return handle;
  return *static_cast<MPI_T_pvar_handle*>(Target("MPI_T_PVAR_ALL_HANDLES").address());
}

}  // namespace tutti::translated

#pragma once

// An attribute is an address in C and an integer in Fortran. MPI says that C sees a pointer to what
// Fortran has set, and that Fortran sees the address that C has set.

#include <mpi.h>

namespace tutti::fortran {

void* box(MPI_Aint value);
MPI_Aint unbox(void* attribute);

int c_keyval(int keyval);

// Also knows the predefined attributes.
MPI_Aint attribute_value(int keyval, void* attribute);

template <class Integer>
class AttributeOut {
 public:
  AttributeOut(Integer* place, int keyval, int* found)
      : place_(place), keyval_(keyval), found_(found) {
    *found_ = 0;
  }
  ~AttributeOut() {
    if (*found_ != 0) *place_ = static_cast<Integer>(attribute_value(keyval_, attribute_));
  }
  operator void*() { return &attribute_; }

 private:
  Integer* place_;
  int keyval_;
  int* found_;
  void* attribute_ = nullptr;
};

}  // namespace tutti::fortran

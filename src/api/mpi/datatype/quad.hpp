#pragma once

#include <cfloat>

namespace tutti::mpi {

// IEEE's 128-bit floating-point format: Fortran's REAL*16, and external32's long double.
#if LDBL_MANT_DIG == 113
using Quad = long double;
#else
__extension__ using Quad = __float128;
#endif

}  // namespace tutti::mpi

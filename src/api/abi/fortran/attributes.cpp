#include "fortran/attributes.hpp"

#include <algorithm>
#include <array>

#include "base/interned.hpp"
#include "fortran/sentinels.hpp"

namespace tutti::fortran {
namespace {

constexpr std::array predefined_keyvals = {MPI_TAG_UB,
                                           MPI_HOST,
                                           MPI_IO,
                                           MPI_WTIME_IS_GLOBAL,
                                           MPI_UNIVERSE_SIZE,
                                           MPI_LASTUSEDCODE,
                                           MPI_APPNUM,
                                           MPI_WIN_BASE,
                                           MPI_WIN_SIZE,
                                           MPI_WIN_DISP_UNIT,
                                           MPI_WIN_CREATE_FLAVOR,
                                           MPI_WIN_MODEL};

bool is_predefined(int keyval) {
  return std::ranges::any_of(predefined_keyvals,
                             [keyval](int in_c) { return in_c + keyval_offset == keyval; });
}

}  // namespace

// The low half comes first, so the same pointer serves C as an int* for MPI_ATTR_PUT's values.
void* box(MPI_Aint value) {
  return Interned<MPI_Aint>::address_of(value);
}

MPI_Aint unbox(void* attribute) {
  const MPI_Aint* const boxed = Interned<MPI_Aint>::find(attribute);
  return boxed != nullptr ? *boxed : reinterpret_cast<MPI_Aint>(attribute);
}

int c_keyval(int keyval) {
  return is_predefined(keyval) ? keyval - keyval_offset : keyval;
}

MPI_Aint attribute_value(int keyval, void* attribute) {
  const int in_c = c_keyval(keyval);
  if (!is_predefined(keyval) || in_c == MPI_WIN_BASE) return unbox(attribute);
  return in_c == MPI_WIN_SIZE ? *static_cast<MPI_Aint*>(attribute) : *static_cast<int*>(attribute);
}

}  // namespace tutti::fortran

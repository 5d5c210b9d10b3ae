#include "api/mpi/error.hpp"

namespace tutti::mpi {

void throw_error(ErrorClass error_class, fmt::string_view format, fmt::format_args args) {
  throw Error(error_class, fmt::vformat(format, args));
}

}  // namespace tutti::mpi

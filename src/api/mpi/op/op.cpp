#include "api/mpi/op/op.hpp"

#include <utility>

namespace tutti::mpi {
namespace {

template <std::size_t... builtin>
std::array<Op, sizeof...(builtin)> all_builtin_ops(std::index_sequence<builtin...>) {
  return {Op(static_cast<BuiltinOp>(builtin))...};
}

}  // namespace

const std::array<Op, builtin_op_count> Op::builtins_ =
    all_builtin_ops(std::make_index_sequence<builtin_op_count>());

Op::Op(BuiltinOp builtin)
    : builtin_(builtin),
      commutative_(builtin != BuiltinOp::replace && builtin != BuiltinOp::no_op) {
  retain();
}

std::string_view Op::name() const {
  static constexpr std::array<std::string_view, builtin_op_count> names = {
      "MPI_MAX", "MPI_MIN",  "MPI_SUM",  "MPI_PROD",   "MPI_LAND",   "MPI_BAND",    "MPI_LOR",
      "MPI_BOR", "MPI_LXOR", "MPI_BXOR", "MPI_MINLOC", "MPI_MAXLOC", "MPI_REPLACE", "MPI_NO_OP"};
  return is_builtin() ? names[static_cast<std::size_t>(builtin_)] : "a user's op";
}

}  // namespace tutti::mpi

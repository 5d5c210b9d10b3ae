#include "api/mpi/file/together.hpp"

#include <array>
#include <optional>

#include "api/mpi/collective/collectives.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

using NumberPair = std::array<std::int64_t, 2>;

NumberPair combine_pairs(Communicator& comm, decltype(allreduce) collective, BuiltinOp op,
                         const NumberPair& own) {
  if (comm.size() == 1) return own;
  NumberPair result{};
  const Elements elements{result.data(), std::ssize(result), &Datatype::of(Predefined::int64)};
  const OperationRef operation = collective(own.data(), elements, Op::of(op), comm);
  operation->make_control();
  operation->perform();
  return result;
}

NumberPair greatest_of(Communicator& comm, const NumberPair& own) {
  return combine_pairs(comm, allreduce, BuiltinOp::max, own);
}

}  // namespace

std::int64_t together(Communicator& comm, const std::function<std::int64_t()>& step) {
  std::optional<Error> own_failure;
  std::int64_t own_result = 0;
  try {
    own_result = step();
  } catch (const Error& error) {
    own_failure = error;
  }

  // A failure travels as its rank and its class in one number.
  constexpr std::int64_t classes = 256;
  const std::int64_t own =
      own_failure ? comm.rank() * classes + static_cast<int>(own_failure->error_class()) : -1;
  const auto [failure, result] = greatest_of(comm, {own, own_result});
  if (own_failure) throw Error(*own_failure);
  if (failure >= 0) {
    fail(static_cast<ErrorClass>(failure % classes), "the call failed on rank {} of the file",
         failure / classes);
  }
  return result;
}

std::int64_t on_one_rank(Communicator& comm, int rank, const std::function<std::int64_t()>& step) {
  return together(comm, [&] { return comm.rank() == rank ? step() : 0; });
}

void require_same(Communicator& comm, std::int64_t value, const char* name) {
  const auto [most, least_inverted] = greatest_of(comm, {value, ~value});
  if (most != ~least_inverted) {
    fail(ErrorClass::not_same, "{} ranges from {} to {}: it must be the same on all ranks", name,
         ~least_inverted, most);
  }
}

void meet(Communicator& comm) {
  greatest_of(comm, {});
}

std::int64_t sum_so_far(Communicator& comm, std::int64_t value) {
  return combine_pairs(comm, scan, BuiltinOp::sum, {value}).front();
}

}  // namespace tutti::mpi

#include "api/mpi/collective/internal.hpp"

#include "api/mpi/collective/collectives.hpp"

namespace tutti::mpi {
namespace {

Elements plain_bytes(const void* data, std::size_t bytes) {
  return {data, static_cast<std::int64_t>(bytes), &Datatype::of(Predefined::byte)};
}

}  // namespace

void synchronize(Communicator& comm) {
  const OperationRef operation = barrier(comm);
  operation->make_control();
  operation->perform();
}

void bcast_bytes(Communicator& comm, void* data, std::size_t bytes, int root) {
  const OperationRef operation = bcast(plain_bytes(data, bytes), root, comm);
  operation->make_control();
  operation->perform();
}

void gather_bytes(Communicator& comm, const void* own, void* all, std::size_t bytes_each,
                  int root) {
  const OperationRef operation =
      gather(plain_bytes(own, bytes_each), plain_bytes(all, bytes_each), root, comm);
  operation->make_control();
  operation->use_algorithm("linear");
  operation->perform();
}

}  // namespace tutti::mpi

// The C++ bindings of MPI 2, which MPICH and Open MPI 4 keep in a library of their own.
#include <mpi.h>

#include <cstdio>

#ifdef OPEN_MPI
static void add(const void* in, void* inout, int length, const MPI::Datatype& type) {
  for (int i = 0; i < length && type == MPI::INT; ++i)
    static_cast<int*>(inout)[i] += static_cast<const int*>(in)[i];
}

static bool throws(MPI::Intracomm& comm) {
  comm.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
  try {
    comm.Send(nullptr, 0, MPI::INT, comm.Get_size(), 0);
  } catch (const MPI::Exception& error) {
    return error.Get_error_class() == MPI::ERR_RANK;
  }
  return MPI::mpi_errno == MPI::ERR_RANK;  // if the bindings are built without exceptions
}
#endif

int main() {
  MPI::Init();
  MPI::Intracomm copy = MPI::COMM_WORLD.Dup();
  MPI::Op op = MPI::SUM;
#ifdef OPEN_MPI
  op.Init(add, true);
  if (!throws(copy)) return 1;
#endif
  const int rank = copy.Get_rank();
  int sum = 0;
  copy.Reduce(&rank, &sum, 1, MPI::INT, op, 0);
  if (rank == 0) std::printf("%d\n", sum);
  copy.Free();
  MPI::Finalize();
}

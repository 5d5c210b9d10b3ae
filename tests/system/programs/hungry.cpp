// hungry HOW: rank 0 takes memory until there is none, or says how much of its own is committed.

#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

// Linux marks a mapping that counts as committed with the flag "ac".
long committed_kib() {
  std::ifstream mappings("/proc/self/smaps");
  long all = 0;
  long size = 0;
  for (std::string line; std::getline(mappings, line);) {
    if (line.starts_with("Size:")) size = std::stol(line.substr(5));
    if (line.starts_with("VmFlags:") && line.find(" ac") != std::string::npos) all += size;
  }
  return all;
}

void* volatile kept;

void take_some(const std::string& how) {
  static char data[4000];
  MPI_Request request;
  if (how == "new") kept = new char[1 << 24];
  if (how == "malloc") *static_cast<volatile char*>(kept = std::malloc(1 << 24)) = 1;
  if (how == "send") MPI_Send(data, sizeof data, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
  if (how == "isend") MPI_Isend(data, sizeof data, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
  if (how == "abort") std::abort();
}

}  // namespace

int main(int argc, char** argv) {
  int rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::string how = argv[1];
  if (rank == 0) std::printf("%ld\n", committed_kib());
  while (rank == 0 && how != "nothing")
    take_some(how);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

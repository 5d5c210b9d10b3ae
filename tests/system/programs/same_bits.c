// Fails unless all ranks get the same bits from each allreduce.

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 64 };

static int differs(const double* mine, MPI_Op op) {
  double result[COUNT], first[COUNT];
  MPI_Allreduce(mine, result, COUNT, MPI_DOUBLE, op, MPI_COMM_WORLD);
  memcpy(first, result, sizeof result);
  MPI_Bcast(first, sizeof first, MPI_BYTE, 0, MPI_COMM_WORLD);
  return memcmp((char*)first, (char*)result, sizeof result) != 0;
}

int main(int argc, char** argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double fractions[COUNT], unordered[COUNT];
  for (int i = 0; i < COUNT; i++) {
    fractions[i] = 1.0 / (3 + 7 * rank + i);
    unordered[i] = i == rank ? NAN : (i >> rank % 6) % 2 ? 0.0 : -0.0;
  }
  const int sum = differs(fractions, MPI_SUM);
  const int maximum = differs(unordered, MPI_MAX);
  if (sum || maximum) printf("rank %d has another %s\n", rank, sum ? "sum" : "maximum");

  int ranks = 0;
  MPI_Allreduce(&(int){1}, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
  return sum || maximum;
}

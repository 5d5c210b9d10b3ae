/* Small MPI programs that are wrong on purpose, and correct ones that only look wrong. Most want 4
 * ranks. A report may name any line of its case that is marked as at fault.
 *
 *   misuse CASE */

#include <stdio.h>
#include <string.h>

#include "cases.h"

static struct {
  const char* name;
  void (*run)(int rank);
} cases[256];
static int case_count;

void offer(const char* name, void (*run)(int rank)) {
  cases[case_count].name = name;
  cases[case_count++].run = run;
}

void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "misuse: expected %s\n", what);
  MPI_Abort(WORLD, 1);
}

int main(int argc, char** argv) {
  void (*run)(int rank) = NULL;
  for (int i = 0; i < case_count && argc == 2; i++) {
    if (strcmp(argv[1], cases[i].name) == 0) run = cases[i].run;
  }
  if (run == NULL) return 2;
  if (strcmp(argv[1], "before_init") == 0) run(0);

  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  run(rank);
  MPI_Finalize();
  return 0;
}

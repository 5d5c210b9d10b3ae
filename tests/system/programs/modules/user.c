/* Uses one library that it is linked with, and one that it opens. Its argument is for alarm(). */
#include <dlfcn.h>
#include <execinfo.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "library.h"

#define CHECK(condition) \
  if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)

int own_rank;
static int ranks;
static int constructions_seen;

__attribute__((constructor)) static void construct(void) {
  constructions_seen = linked.add(0).constructions;
}

__attribute__((destructor)) static void destruct(void) {
  printf("%d program destructor\n", own_rank);
}

static void use(const struct Library* library) {
  library->add(own_rank);
  MPI_Barrier(MPI_COMM_WORLD);
  const struct State state = library->add(0);
  CHECK(state.constructions == 1 && state.in_variable == 5 + own_rank);
  CHECK(state.on_heap == own_rank && state.in_thread == own_rank);
  CHECK(library->rank == &own_rank && library->finds_itself() && library->has_status());

  const int before = (own_rank + ranks - 1) % ranks;
  MPI_Sendrecv_replace(library->count, 1, MPI_INT, (own_rank + 1) % ranks, 0, before, 0,
                       MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  CHECK(library->add(0).in_variable == 5 + before);
}

static void open_and_use(const char* name) {
  CHECK(dlopen(name, RTLD_LAZY | RTLD_NOLOAD) == NULL);
  void* const handle = dlopen(name, RTLD_LAZY);
  CHECK(handle != NULL && dlopen(name, RTLD_NOW) == handle && dlclose(handle) == 0);
  use(dlsym(handle, "opened"));
  CHECK(dlclose(handle) == 0);
  printf("%d closed\n", own_rank);
}

static void collect_own_child(void) {
  fflush(stdout);
  const pid_t child = fork();
  if (child == 0) _exit(own_rank);
  MPI_Barrier(MPI_COMM_WORLD);
  int status = 0;
  CHECK(wait(&status) == child && WEXITSTATUS(status) == own_rank && wait(NULL) < 0);
  CHECK(linked.add(0).forks == 1);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  CHECK(constructions_seen == 1 && getenv("LD_BIND_NOW") == NULL);
  linked.set_alarm(atoi(argv[1]));
  use(&linked);

  CHECK(dlopen("libabsent.so", RTLD_LAZY) == NULL && strstr(dlerror(), "libabsent.so: cannot"));
  open_and_use("libopened.so");
  open_and_use("$ORIGIN/libopened.so");
  collect_own_child();

  void* calls[1];
  CHECK(backtrace(calls, 1) == 1 && strstr(*backtrace_symbols(calls, 1), "(main+"));
  printf("%d at %p %p\n", own_rank, (void*)&own_rank, (void*)linked.count);
  return MPI_Finalize();
}

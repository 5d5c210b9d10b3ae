/* timed SCENE...: prints the simulated time of each scene, in units of work. With "declared", work
 * is given to tutti_compute_seconds from then on. Otherwise a thread works until the real CPU clock
 * has moved on by so much while it ran, so the answer is known. */
#define _GNU_SOURCE
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <tutti.h>
#include <unistd.h>

static const double unit = 0.005;
static int is_declared, rank;

static double cpu_seconds(void) {
  struct timespec used;
  syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &used);
  return used.tv_sec + used.tv_nsec * 1e-9;
}

static void work(int units) {
  static int last_worker;
  if (is_declared) return tutti_compute_seconds(units * unit);
  const int self = (int)((unsigned long)pthread_self() >> 6);
  for (double left = units * unit, last = cpu_seconds(); left > 0;) {
    __atomic_store_n(&last_worker, self, __ATOMIC_SEQ_CST);
    const double now = cpu_seconds();
    if (__atomic_load_n(&last_worker, __ATOMIC_SEQ_CST) == self) left -= now - last;
    last = cpu_seconds() > now + 1e-4 ? cpu_seconds() : now;
  }
}

/* The first two of eight iterations are long. */
static void loop(void) {
#pragma omp parallel for schedule(runtime)
  for (int i = 0; i < 8; i++)
    work(i < 2 ? 3 : 1);
}

static void barriers(void) {
#pragma omp parallel
  for (int round = 0; round < 2; round++) {
    work(omp_get_thread_num() == round ? 2 : 1);
#pragma omp barrier
  }
}

static void critical(void) {
#pragma omp parallel
  {
    work(1);
#pragma omp critical
    work(1);
  }
}

static void ordered(void) {
#pragma omp parallel for ordered schedule(static, 1)
  for (int i = 0; i < 4; i++) {
#pragma omp ordered
    work(1);
    work(2);
  }
}

/* One task, then three that read its result, and then one that overwrites it. */
static void diamond(void) {
#pragma omp parallel
#pragma omp master
  for (int i = 0; i < 5; i++) {
    if (i == 0 || i == 4) {
#pragma omp task depend(out : rank)
      work(1);
    } else {
#pragma omp task depend(in : rank)
      work(i);
    }
  }
}

/* The first thread waits for 2 units, and then takes its part of what is left. */
static void overlap(void) {
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 1) work(2), MPI_Isend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
#pragma omp parallel if (rank == 0) num_threads(2)
  if (rank == 0) {
#pragma omp master
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 6; i++)
      work(1);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void* work_locked(void* mutex) {
  work(1);
  pthread_mutex_lock(mutex);
  work(1);
  pthread_mutex_unlock(mutex);
  return NULL;
}

static void mutex(void) {
  pthread_mutex_t shared = PTHREAD_MUTEX_INITIALIZER;
  pthread_t threads[3];
  for (int i = 0; i < 3; i++)
    pthread_create(&threads[i], NULL, work_locked, &shared);
  for (int i = 0; i < 3; i++)
    pthread_join(threads[i], NULL);
}

static void stuck(void) {
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
  omp_set_lock(&lock);
}

static void cores(void) {
  cpu_set_t set;
  sched_getaffinity(0, sizeof set, &set);
  if (rank != 0) return;
  printf("%d %d %ld %d team %d ", omp_get_num_procs(), get_nprocs(), sysconf(_SC_NPROCESSORS_ONLN),
         CPU_COUNT(&set), omp_get_max_threads());
}

static void command(void) {
  if (system(getenv("COMMAND")) != 0) exit(1);
}

int main(int argc, char** argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (char** scene = argv + 1; *scene != NULL; scene++) {
    if (strcmp(*scene, "declared") == 0) {
      is_declared = 1;
      continue;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = omp_get_wtime();
#define SCENE(name) \
  if (strcmp(*scene, #name) == 0) name()
#define LOOP(name, kind) \
  if (strcmp(*scene, name) == 0) omp_set_schedule(kind, 0), loop()
    LOOP("static", omp_sched_static);
    LOOP("dynamic", omp_sched_dynamic);
    LOOP("guided", omp_sched_guided);
    SCENE(barriers);
    SCENE(critical);
    SCENE(ordered);
    SCENE(diamond);
    SCENE(overlap);
    SCENE(mutex);
    SCENE(stuck);
    SCENE(cores);
    SCENE(command);
    if (rank == 0) printf("%f\n", (omp_get_wtime() - start) / unit);
  }
  return MPI_Finalize();
}

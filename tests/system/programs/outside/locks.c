// locks KIND: each rank adds one to a number in a file, holding that kind of lock for 10 ms. Prints
// the sum and the milliseconds that it took.
// locks rules: checks POSIX's rules for records on two ranks. locks stuck: a true deadlock.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../fibers/check.h"

struct Shared {
  int count;
  atomic_int word;
  pthread_spinlock_t spin_lock;
};

static int is(const char* kind, const char* name) {
  return strcmp(kind, name) == 0;
}

static int set_records(int file, int command, short type) {
  struct flock all = {.l_type = type};
  return fcntl(file, command, &all);
}

static void lock(const char* kind, int file, struct Shared* shared) {
  if (is(kind, "flock")) CHECK(flock(file, LOCK_EX) == 0);
  if (is(kind, "lockf")) CHECK(lockf(file, F_LOCK, 0) == 0);
  if (is(kind, "fcntl")) CHECK(set_records(file, F_SETLKW, F_WRLCK) == 0);
  if (is(kind, "ofd")) CHECK(set_records(file, F_OFD_SETLKW, F_WRLCK) == 0);
  if (is(kind, "spin")) pthread_spin_lock(&shared->spin_lock);
  while (is(kind, "futex") && atomic_exchange(&shared->word, 1) != 0)
    syscall(SYS_futex, &shared->word, FUTEX_WAIT, 1, NULL);
  while (is(kind, "yield") && atomic_exchange(&shared->word, 1) != 0)
    sched_yield();
}

static void count(const char* kind, int file) {
  struct Shared* shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (rank == 0) {
    CHECK(ftruncate(file, 0) == 0 && ftruncate(file, sizeof *shared) == 0);
    pthread_spin_init(&shared->spin_lock, PTHREAD_PROCESS_SHARED);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  const double began = MPI_Wtime();
  lock(kind, file, shared);
  const int before = shared->count;
  usleep(10000);
  shared->count = before + 1;
  if (is(kind, "spin")) pthread_spin_unlock(&shared->spin_lock);
  shared->word = 0;
  syscall(SYS_futex, &shared->word, FUTEX_WAKE, 1);
  if (is(kind, "flock")) flock(file, LOCK_UN);
  if (is(kind, "ofd")) set_records(file, F_OFD_SETLK, F_UNLCK);
  close(file);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) printf("%d %.1f\n", shared->count, (MPI_Wtime() - began) * 1e3);
}

static void check_rules(int file) {
  int holder = getpid();
  FILE* again = fopen("locked", "r+");
  if (rank == 0) CHECK(lockf(file, F_LOCK, 0) == 0 && lockf(fileno(again), F_TLOCK, 0) == 0);
  MPI_Bcast(&holder, 1, MPI_INT, 0, MPI_COMM_WORLD);
  struct flock asked = {.l_type = F_WRLCK};
  CHECK(fcntl(file, F_GETLK, &asked) == 0);
  CHECK(rank == 0 ? asked.l_type == F_UNLCK : asked.l_type == F_WRLCK && asked.l_pid == holder);
  CHECK((lockf(file, F_TLOCK, 0) == 0) == (rank == 0));
  MPI_Barrier(MPI_COMM_WORLD);

  // Closing any descriptor unlocks, and so does the end of the process.
  if (rank == 0) fclose(again);
  if (rank == 1) CHECK(lockf(file, F_LOCK, 0) == 0);
  MPI_Finalize();
  if (rank == 1) usleep(1000);
  if (rank == 0 && lockf(file, F_LOCK, 0) == 0) puts("ok");
}

int main(int argc, char** argv) {
  start(&argc, &argv);
  const int file = open("locked", O_RDWR | O_CREAT, 0644);
  if (is(argv[1], "rules")) return check_rules(file), 0;
  if (is(argv[1], "stuck"))
    flock(file, LOCK_EX), MPI_Barrier(MPI_COMM_WORLD);
  else
    count(argv[1], file);
  return MPI_Finalize();
}

// meetings WAY, on two ranks: rank 0 sends a large message and then waits outside MPI. Rank 1
// receives it, sleeps for 50 ms and ends that wait. Prints the milliseconds that rank 0 has waited.
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../fibers/check.h"

struct Shared {
  pthread_barrier_t barrier;
  pthread_mutex_t mutex;
  pthread_cond_t condition;
  sem_t semaphore;
  int flag;
  pid_t first;
};

static const char* way;

static int by(const char* name) {
  return strcmp(way, name) == 0;
}

static void prepare(struct Shared* shared) {
  pthread_barrierattr_t for_barrier;
  pthread_barrierattr_init(&for_barrier);
  pthread_barrierattr_setpshared(&for_barrier, PTHREAD_PROCESS_SHARED);
  pthread_barrier_init(&shared->barrier, &for_barrier, 2);
  pthread_mutexattr_t for_mutex;
  pthread_mutexattr_init(&for_mutex);
  pthread_mutexattr_setpshared(&for_mutex, PTHREAD_PROCESS_SHARED);
  pthread_mutex_init(&shared->mutex, &for_mutex);
  pthread_condattr_t for_condition;
  pthread_condattr_init(&for_condition);
  pthread_condattr_setpshared(&for_condition, PTHREAD_PROCESS_SHARED);
  pthread_cond_init(&shared->condition, &for_condition);
  sem_init(&shared->semaphore, 1, 0);
  shared->flag = 0;
  shared->first = getpid();
  mkfifo("pipe", 0600);
}

static void wait_for_other(struct Shared* shared, const sigset_t* user_signal) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += 100;
  int got = 0;
  if (by("barrier") || by("stuck")) pthread_barrier_wait(&shared->barrier);
  if (by("semaphore")) CHECK(sem_timedwait(&shared->semaphore, &deadline) == 0);
  if (by("fifo")) CHECK(fscanf(fopen("pipe", "r"), "%d", &got) == 1 && got == 7);
  if (by("signal")) CHECK(sigwait(user_signal, &got) == 0);
  pthread_mutex_lock(&shared->mutex);
  while (by("condition") && !shared->flag)
    pthread_cond_wait(&shared->condition, &shared->mutex);
  pthread_mutex_unlock(&shared->mutex);
}

static void end_wait(struct Shared* shared) {
  if (by("barrier")) pthread_barrier_wait(&shared->barrier);
  if (by("semaphore")) sem_post(&shared->semaphore);
  if (by("fifo")) CHECK(write(open("pipe", O_WRONLY), "7\n", 2) == 2);
  if (by("signal")) kill(shared->first, SIGUSR2);
  if (by("condition")) pthread_mutex_lock(&shared->mutex);
  shared->flag = 1;
  pthread_cond_signal(&shared->condition);
  if (by("condition") || by("mutex")) pthread_mutex_unlock(&shared->mutex);
}

static void check_own_child(void) {
  const pid_t child = fork();
  if (child == 0) _exit(rank);
  MPI_Barrier(MPI_COMM_WORLD);
  int status = 0;
  CHECK(wait(&status) == child && WEXITSTATUS(status) == rank && wait(&status) < 0);
}

int main(int argc, char** argv) {
  sigset_t user_signal;
  sigemptyset(&user_signal);
  sigaddset(&user_signal, SIGUSR2);
  sigprocmask(SIG_BLOCK, &user_signal, NULL);
  start(&argc, &argv);
  way = argv[1];
  check_own_child();

  struct Shared* shared = NULL;
  MPI_Win window;
  MPI_Aint bytes = rank == 0 ? sizeof *shared : 0;
  int unit = 1;
  MPI_Win_allocate_shared(bytes, unit, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, &window);
  MPI_Win_shared_query(window, 0, &bytes, &unit, &shared);
  if (rank == 0) prepare(shared);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1 && by("mutex")) pthread_mutex_lock(&shared->mutex);
  MPI_Barrier(MPI_COMM_WORLD);

  static char message[100000];
  MPI_Request request;
  const double began = MPI_Wtime();
  if (rank == 0) {
    message[sizeof message - 1] = 1;
    MPI_Isend(message, sizeof message, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
    wait_for_other(shared, &user_signal);
    printf("%.1f\n", (MPI_Wtime() - began) * 1e3);
  } else {
    usleep(25000);
    MPI_Irecv(message, sizeof message, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
    usleep(25000);
    end_wait(shared);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(message[sizeof message - 1] == 1);
  MPI_Win_free(&window);
  return MPI_Finalize();
}

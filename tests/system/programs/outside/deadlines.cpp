// Prints how many seconds each of several timed waits takes. With THREADS, some involve threads.
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <future>
#include <shared_mutex>
#include <thread>

#include "../fibers/check.h"

using namespace std::chrono_literals;

template <class Wait>
void show_time(const char* name, Wait wait) {
  const double began = MPI_Wtime();
  wait();
  if (rank == 0) printf("%s %.2f\n", name, MPI_Wtime() - began);
}

void wait_in_vain(std::chrono::seconds length) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  CHECK(std::condition_variable().wait_for(lock, length) == std::cv_status::timeout);
}

void wait_for_calendar() {
  pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += 200;
  pthread_mutex_lock(&mutex);
  CHECK(pthread_cond_timedwait(&condition, &mutex, &deadline) == ETIMEDOUT);
}

void wait_for_promise() {
  std::promise<void> never;
  CHECK(never.get_future().wait_for(300s) == std::future_status::timeout);
}

void wait_for_pipe() {
  std::array<int, 2> ends{};
  CHECK(pipe(ends.data()) == 0);
  pollfd input{ends[0], POLLIN, 0};
  CHECK(poll(&input, 1, 20) == 0);
}

#ifdef THREADS
void wait_for_task() {
  auto task = std::async(std::launch::async, [] { sleep(400); });
  CHECK(task.wait_for(399s) == std::future_status::timeout);
  CHECK(task.wait_for(1h) == std::future_status::ready);
}

void wait_for_reader() {
  std::shared_timed_mutex mutex;
  const std::shared_lock reading(mutex);
  std::thread([&] { CHECK(!mutex.try_lock_for(500s)); }).join();
}

// The main threads wait in MPI meanwhile.
void send_later() {
  std::thread timer([] {
    if (rank != 0) return;
    wait_in_vain(600s);
    MPI_Send(nullptr, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  });
  if (rank == 1) MPI_Recv(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  timer.join();
}

void check_wait_for_command() {
  auto task = std::async(std::launch::async, [] { return system("sleep 0.05"); });
  CHECK(task.wait_for(1h) == std::future_status::ready);
}
#endif

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  show_time("condition", [] { wait_in_vain(100s); });
  show_time("calendar", wait_for_calendar);
  show_time("promise", wait_for_promise);
#ifdef THREADS
  show_time("task", wait_for_task);
  show_time("reader", wait_for_reader);
  show_time("timer", send_later);
  check_wait_for_command();
#else
  show_time("pipe", wait_for_pipe);
#endif
  return MPI_Finalize();
}

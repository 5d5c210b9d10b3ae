// Checks threads of POSIX, C11 and C++ against what their standards say, and prints "ok".

#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <shared_mutex>
#include <thread>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

using namespace std::chrono_literals;

static void fail(int line, const char* text) {
  std::printf("line %d: %s\n", line, text);
  std::exit(1);
}

static void in_threads(void (*body)(int)) {
  std::thread threads[4];
  for (int number = 0; number < 4; ++number)
    threads[number] = std::thread(body, number);
  for (std::thread& thread : threads)
    thread.join();
}

static void add_slowly(int& counter) {
  const int old = counter;
  usleep(10);
  counter = old + 1;
}

static void exclusion() {
  static std::mutex plain;
  static std::recursive_mutex recursive;
  static std::shared_mutex shared;
  static std::once_flag once;
  static pthread_spinlock_t spinning;
  static int counters[6];
  pthread_spin_init(&spinning, PTHREAD_PROCESS_PRIVATE);
  in_threads([](int number) {
    std::call_once(once, add_slowly, counters[0]);
    static const int first = (add_slowly(counters[1]), counters[1]);
    CHECK(counters[0] == 1 && first == 1);
    for (int round = 0; round < 5; ++round) {
      if (number == 0) plain.lock();
      while (number != 0 && !plain.try_lock()) {
      }
      add_slowly(counters[2]);
      plain.unlock();
      recursive.lock();
      std::lock_guard{recursive}, add_slowly(counters[3]);
      recursive.unlock();
      std::unique_lock{shared}, add_slowly(counters[4]);
      pthread_spin_lock(&spinning);
      add_slowly(counters[5]);
      pthread_spin_unlock(&spinning);
    }
  });
  CHECK(counters[2] == 20 && counters[3] == 20 && counters[4] == 20 && counters[5] == 20);

  static pthread_mutex_t checking = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  CHECK(pthread_mutex_lock(&checking) == 0 && pthread_mutex_lock(&checking) == EDEADLK);
  in_threads([](int) { CHECK(pthread_mutex_unlock(&checking) == EPERM); });
  CHECK(pthread_mutex_unlock(&checking) == 0 && pthread_mutex_destroy(&checking) == 0);
}

static void meetings() {
  static std::mutex mutex;
  static std::condition_variable changed;
  static pthread_barrier_t barrier;
  static sem_t tickets;
  static int turn = 3;
  static std::atomic<int> leaders, flag;
  pthread_barrier_init(&barrier, nullptr, 4);
  sem_init(&tickets, 0, 0);
  in_threads([](int number) {
    {
      std::unique_lock lock(mutex);
      changed.wait(lock, [=] { return turn == number; });
      --turn;
      changed.notify_all();
    }
    leaders += pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD ? 1 : 0;
    CHECK(turn == -1);
    CHECK((number < 2 ? sem_wait(&tickets) : sem_post(&tickets)) == 0);
    while (flag != 3 - number)
      std::this_thread::yield();
    ++flag;
  });
  CHECK(leaders == 1 && sem_trywait(&tickets) == -1 && errno == EAGAIN);

  auto late = std::async(std::launch::async, [] { return std::this_thread::sleep_for(300ms), 7; });
  CHECK(late.wait_for(1ms) == std::future_status::timeout && late.get() == 7);
  auto failing = std::async(std::launch::async, []() -> int { throw 5; });
  try {
    CHECK(failing.get() < 0);
  } catch (int thrown) {
    CHECK(thrown == 5);
  }
}

static std::atomic<int> destroyed;

struct Witness {
  ~Witness() { ++destroyed; }
  int value = 9;
};

static void lives() {
  static pthread_key_t key;
  pthread_key_create(&key, [](void*) { ++destroyed; });
  in_threads([](int number) {
    thread_local Witness own;
    CHECK(own.value == 9 && pthread_getspecific(key) == nullptr && gettid() != getpid());
    errno = own.value = number;
    pthread_setspecific(key, &own);
    std::this_thread::yield();
    CHECK(own.value == number && errno == number && pthread_getspecific(key) == &own);
  });
  CHECK(destroyed == 8);

  pthread_t leaving, sleeping;
  void* result = nullptr;
  const auto leave = [](void* value) -> void* {
    const Witness on_stack;
    pthread_exit(value);
  };
  const auto sleep_long = [](void*) -> void* {
    const Witness on_stack;
    while (true)
      sleep(1000);
  };
  pthread_create(&leaving, nullptr, leave, &key);
  pthread_create(&sleeping, nullptr, sleep_long, nullptr);
  CHECK(pthread_join(leaving, &result) == 0 && result == &key && destroyed == 9);
  CHECK(pthread_tryjoin_np(sleeping, &result) == EBUSY && pthread_cancel(sleeping) == 0);
  CHECK(pthread_join(sleeping, &result) == 0 && result == PTHREAD_CANCELED && destroyed == 10);

  thrd_t c11;
  int status = 0;
  thrd_create(
      &c11, [](void*) -> int { thrd_exit(-3); }, nullptr);
  CHECK(thrd_join(c11, &status) == thrd_success && status == -3);
  std::thread(sleep_long, nullptr).detach();
}

int main(int argc, char** argv) {
  int level, rank;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double start = MPI_Wtime();
  exclusion();
  meetings();
  lives();
  CHECK(MPI_Wtime() - start < 100);
  MPI_Finalize();
  std::thread([=] {
    if (rank == 0) std::puts("ok");
    std::exit(0);
  }).join();
  return 1;
}

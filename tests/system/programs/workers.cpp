// Ranks that compute for long enough to go to other workers, and then do what a scene says.
//
//   workers SCENE
//
// Each rank prints its result. "elsewhere" counts the bursts that have run on another thread than
// the main one.

#include <mpi.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

namespace {

constexpr int rounds = 60;

int rank, size;
long main_thread;
int elsewhere;
unsigned long in_variable;
thread_local unsigned long in_thread_local;

// Without the C library, which would bring the rank back first.
long real_thread() {
  long result = SYS_gettid;
  asm volatile("syscall" : "+a"(result) : : "rcx", "r11", "memory");
  return result;
}

[[gnu::noinline]] unsigned long work(long steps = 200'000) {
  unsigned long state = in_variable + in_thread_local + rank;
  for (long step = 0; step < steps; ++step)
    state = state * 6364136223846793005UL + 1 + (state >> 33);
  in_variable += state >> 40;
  in_thread_local ^= state >> 20;
  elsewhere += real_thread() != main_thread ? 1 : 0;
  return state;
}

unsigned long exchange(unsigned long value) {
  MPI_Sendrecv_replace(&value, 1, MPI_UNSIGNED_LONG, (rank + 1) % size, 0, (rank + size - 1) % size,
                       0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return value;
}

// All that a rank keeps to itself, in the midst of its bursts.
std::string keep_state() {
  std::srand(rank + 1);
  srand48(rank);
  pthread_key_t key{};
  pthread_key_create(&key, nullptr);
  pthread_setspecific(key, &rank);
  std::map<int, std::string> words;
  unsigned long sum = 0;
  for (int round = 0; round < rounds; ++round) {
    errno = rank + round;
    std::cout.precision(rank + 3);
    sum += work() + std::rand() + lrand48() + *static_cast<int*>(pthread_getspecific(key));
    words[round % 7] += std::string(20, static_cast<char>('a' + sum % 26));
    sum += errno + std::cout.precision() + std::lround(std::sin(sum % 100) * 1000);
    try {
      if (round % 3 == 0) (void)words[0].substr(100'000);
    } catch (const std::out_of_range&) {
      ++sum;
    }
    if (round % 10 == 0) std::cout << "rank " << rank << " has " << 1. / 3 << std::endl;
    sum += exchange(work());
  }
  return std::to_string(sum + std::hash<std::string>()(words[3]));
}

int compare_together(const void* one, const void* other) {
  MPI_Barrier(MPI_COMM_WORLD);
  work();
  return *static_cast<const int*>(one) - *static_cast<const int*>(other);
}

// The program is called back by the C library, and calls MPI from there.
std::string call_back() {
  for (int round = 0; round < rounds; ++round) {
    int pair[] = {2, 1};
    std::qsort(pair, 2, sizeof pair[0], compare_together);
  }
  return std::to_string(in_variable);
}

void add(void* in, void* sum, int* /*count*/, MPI_Datatype* /*type*/) {
  *static_cast<unsigned long*>(sum) += *static_cast<unsigned long*>(in);
}

std::string overlap() {
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  unsigned long sum = rank;
  for (int round = 0; round < rounds; ++round) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_UNSIGNED_LONG, op, MPI_COMM_WORLD, &request);
    const unsigned long more = work();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    sum += more;
  }
  return std::to_string(sum);
}

std::string read_clock() {
  const auto start = std::chrono::steady_clock::now();
  bool has_gone_back = false;
  for (auto last = start; last - start < std::chrono::milliseconds(20);) {
    work();
    const auto now = std::chrono::steady_clock::now();
    has_gone_back |= now <= last;
    last = now;
  }
  return has_gone_back ? "back" : "on";
}

// The bursts have been long until now.
std::string surprise() {
  double late = 0;
  for (int round = 0; round < rounds; ++round) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    work(round < rounds - 1 ? 1'000'000 : 0);
    const double taken = MPI_Wtime() - start;
    late = round < rounds - 1 ? taken : taken / late;
  }
  return late < 0.2 ? "short" : "long";
}

std::string wait_in_memory() {
  std::atomic<int>* flag = nullptr;
  MPI_Win window;
  MPI_Win_allocate_shared(rank == 0 ? sizeof *flag : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &flag,
                          &window);
  MPI_Aint bytes = 0;
  int unit = 0;
  MPI_Win_shared_query(window, 0, &bytes, &unit, &flag);
  *flag = 0;
  for (int round = 0; round < rounds; ++round) {
    MPI_Barrier(MPI_COMM_WORLD);
    const bool is_last = round == rounds - 1;
    if (is_last && rank == 0) {
      usleep(100'000);
      *flag = 1;
    }
    work();
    while (is_last && *flag == 0) {
    }
  }
  MPI_Win_free(&window);
  return "released";
}

[[gnu::noinline]] int descend(int depth) {
  volatile char frame[4096];
  frame[0] = static_cast<char>(depth);
  return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

std::string end_badly(const std::string& how) {
  const bool overflows = how == "overflow";
  const bool exits = how == "exit";
  for (int round = 0; round < rounds; ++round) {
    MPI_Barrier(MPI_COMM_WORLD);
    work();
    if (round < rounds - 1) continue;
    if (overflows) descend(1 << 30);
    if (exits) std::exit(7);
    *reinterpret_cast<volatile int*>(in_variable % 1024) = 1;  // the faulty line
  }
  return "survived";
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  main_thread = real_thread();
  const std::map<std::string, std::string (*)()> scenes{
      {"state", keep_state}, {"callback", call_back}, {"overlap", overlap},
      {"clock", read_clock}, {"surprise", surprise},  {"memory", wait_in_memory}};
  const std::string result = scenes.count(argv[1]) > 0 ? scenes.at(argv[1])() : end_badly(argv[1]);
  std::cout << "rank " << rank << " gives " << result << std::endl;

  MPI_Allreduce(MPI_IN_PLACE, &elsewhere, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) std::fprintf(stderr, "elsewhere %d\n", elsewhere);
  MPI_Finalize();
  work();  // `main` may return on a worker
}

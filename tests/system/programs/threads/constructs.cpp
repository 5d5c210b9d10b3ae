// Checks OpenMP's constructs against what the specification says, and prints "ok". Loops and
// graphs of tasks are drawn from the seed in the first argument.

#include <mpi.h>
#include <omp.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define PRAGMA(text) _Pragma(#text)

static int rank;

static void fail(int line, const char* text) {
  std::printf("line %d: %s\n", line, text);
  std::exit(1);
}

// Lets time pass, so that threads come in changing orders.
static void dawdle(int amount) {
  for (volatile int count = amount * 37 % 11 * 40; count > 0;)
    count = count - 1;
}

static int visits[400], owners[400], sequence[400];

// Every iteration runs once, the last one sets `last`, and ordered sections come in order.
#define CHECK_LOOP(Index, first, stride, count, test, ...)                           \
  {                                                                                  \
    const Index start = (first), end = start + (Index)(stride) * (count);            \
    long sum = 0, last = -1, next = 0;                                               \
    std::memset(visits, 0, sizeof visits);                                           \
    PRAGMA(omp parallel for reduction(+ : sum) lastprivate(last) __VA_ARGS__)        \
    for (Index i = start; i test end; i += (stride)) {                               \
      last = (long)(i - start) / (stride);                                           \
      dawdle(last);                                                                  \
      ++visits[last];                                                                \
      owners[last] = omp_get_thread_num();                                           \
      sum += last;                                                                   \
    }                                                                                \
    CHECK(sum == (count) * ((count)-1L) / 2 && ((count) == 0 || last == (count)-1)); \
    PRAGMA(omp parallel)                                                             \
    PRAGMA(omp for ordered nowait __VA_ARGS__)                                       \
    for (Index i = start; i test end; i += (stride)) {                               \
      const int number = (long)(i - start) / (stride);                               \
      dawdle(number);                                                                \
      ++visits[number];                                                              \
      if (number % 3 != 1) {                                                         \
        PRAGMA(omp ordered)                                                          \
        sequence[next++] = number;                                                   \
      }                                                                              \
    }                                                                                \
    for (int number = 0; number < 400; ++number)                                     \
      CHECK(visits[number] == (number < (count) ? 2 : 0));                           \
    for (int number = 0; number < next; ++number)                                    \
      CHECK(sequence[number] == number / 2 * 3 + number % 2 * 2);                    \
  }

static void loops() {
  const int count = std::rand() % 4 == 0 ? std::rand() % 4 : std::rand() % 400;
  const int stride = 1 + std::rand() % 5, chunk = 1 + std::rand() % 9;
  CHECK_LOOP(int, -50, stride, count, <, schedule(static));
  for (int number = 1; number < count; ++number)
    CHECK(owners[number] == owners[number - 1] || owners[number] == owners[number - 1] + 1);
  CHECK_LOOP(unsigned, 7, stride, count, <, schedule(static, chunk));
  for (int number = 0; number < count; ++number)
    CHECK(owners[number] == number / chunk % omp_get_max_threads());
  CHECK_LOOP(long, LONG_MAX - 2100, stride, count, <, schedule(dynamic, chunk));
  for (int number = 0; number < count; ++number)
    CHECK(owners[number] == owners[number / chunk * chunk]);
  CHECK_LOOP(long, 90, -stride, count, >, schedule(monotonic : guided, chunk));
  CHECK_LOOP(unsigned long long, 1ULL << 63, -stride, count, >, schedule(dynamic));
  omp_set_schedule(omp_sched_t(1 + std::rand() % 4), std::rand() % 3 * chunk);
  CHECK_LOOP(unsigned long long, (1ULL << 63) - 9, stride, count, <, schedule(runtime));
  CHECK_LOOP(int, 3, stride, count, <, schedule(runtime));
}

static void loops_that_depend() {
  static long table[30][20], sums[100];
#pragma omp parallel for ordered(2) schedule(dynamic)
  for (int i = 0; i < 30; ++i) {
    for (int j = 0; j < 20; ++j) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
      dawdle(i + j);
      table[i][j] = i == 0 || j == 0 ? 1 : table[i - 1][j] + table[i][j - 1];
#pragma omp ordered depend(source)
    }
  }
  CHECK(table[29][19] == 11541847896480);  // 48 choose 19
  std::memset(table, 0, sizeof table);

  // Clang 14 miscompiles these two.
#ifndef __clang__
  long sum = 0, latest = -1;
#pragma omp parallel
  {
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < 100; ++i) {
      sum += i;
#pragma omp scan inclusive(sum)
      sums[i] = sum;
    }
#pragma omp for lastprivate(conditional : latest) schedule(dynamic)
    for (int i = 0; i < 100; ++i) {
      if (i % 7 == 3) latest = i;
    }
  }
  CHECK(sums[50] == 1275 && sums[99] == 4950 && latest == 94);
#endif
}

static int own[50];
#pragma omp threadprivate(own)

static void regions() {
  const int size = omp_get_max_threads();
  int arrived = 0, singles = 0, parts = 0;
  long double wide = 0;
  own[49] = rank + 5;
#pragma omp parallel copyin(own)
  {
    CHECK(omp_get_num_threads() == size && omp_in_parallel() == (size > 1));
    CHECK(own[49] == rank + 5);
    own[0] = rank * 100 + omp_get_thread_num();
    for (int round = 1; round <= 4; ++round) {
      dawdle(round + omp_get_thread_num());
#pragma omp atomic
      ++arrived;
#pragma omp barrier
      CHECK(arrived == round * size);
      int value = 0;
#pragma omp single copyprivate(value)
      value = round;
      CHECK(value == round);
#pragma omp single nowait
#pragma omp atomic
      ++singles;
#pragma omp sections reduction(+ : parts)
      {
        parts += 1;
#pragma omp section
        parts += 10;
#pragma omp section
        parts += 100;
      }
#pragma omp atomic
      wide += 0.5;
    }
  }
  CHECK(singles == 4 && parts == 444 && wide == 2 * size);
  MPI_Barrier(MPI_COMM_WORLD);
#pragma omp parallel
  CHECK(own[0] == rank * 100 + omp_get_thread_num());
#pragma omp parallel sections reduction(+ : parts)
  {
    parts += 1;
#pragma omp section
    parts += 2;
  }
  CHECK(parts == 447);

  int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10, k = 11, l = 12, m = 13,
      n = 14, o = 15, p = 16, q = 17, r = 18;
#pragma omp parallel if (size > 2)
  CHECK(a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q * r == 442 &&
        omp_get_num_threads() == (size > 2 ? size : 1));
}

static void nesting() {
  for (int levels = 1; levels <= 2; ++levels) {
    omp_set_max_active_levels(levels);
    int seen = 0;
#pragma omp parallel num_threads(3)
    {
      const int outer = omp_get_thread_num();
      omp_set_num_threads(2);
#pragma omp parallel
      {
        CHECK(omp_get_level() == 2 && omp_get_active_level() == levels);
        CHECK(omp_get_ancestor_thread_num(1) == outer && omp_get_team_size(1) == 3);
        CHECK(omp_get_team_size(2) == levels && omp_get_team_size(3) == -1);
#pragma omp for schedule(dynamic)
        for (int i = 0; i < 5; ++i) {
#pragma omp atomic
          ++seen;
        }
      }
      CHECK(omp_get_thread_num() == outer);
    }
    CHECK(seen == 15);
  }
}

static void add_slowly(int& counter) {
  const int old = *static_cast<volatile int*>(&counter);
#pragma omp taskyield
  dawdle(old);
  counter = old + 1;
}

static void locks() {
  omp_lock_t lock;
  omp_nest_lock_t nestable;
  omp_init_lock(&lock);
  omp_init_nest_lock(&nestable);
  int counters[4] = {};
#pragma omp parallel for
  for (int i = 0; i < 40; ++i) {
#pragma omp critical
    add_slowly(counters[0]);
#pragma omp critical(named)
    add_slowly(counters[1]);
    if (i % 2 == 0) omp_set_lock(&lock);
    while (i % 2 == 1 && !omp_test_lock(&lock)) {
    }
    add_slowly(counters[2]);
    omp_unset_lock(&lock);
    omp_set_nest_lock(&nestable);
    CHECK(omp_test_nest_lock(&nestable) == 2);
    omp_unset_nest_lock(&nestable);
    add_slowly(counters[3]);
    omp_unset_nest_lock(&nestable);
  }
  for (const int counter : counters)
    CHECK(counter == 40);
  omp_destroy_lock(&lock);
  omp_destroy_nest_lock(&nestable);
}

static int fibonacci(int n) {
  if (n < 2) return n;
  int a = 0, b = 0;
#pragma omp task shared(a) final(n < 5)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n % 3 != 0)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

struct alignas(32) Counted {
  static int alive;
  Counted() { __atomic_add_fetch(&alive, 1, __ATOMIC_RELAXED); }
  Counted(const Counted& other) : Counted() { value = other.value; }
  ~Counted() { __atomic_sub_fetch(&alive, 1, __ATOMIC_RELAXED); }
  int value = 0;
};
int Counted::alive = 0;

static void tasks() {
  int done = 0, grouped = 0, last = 0;
  long sum = 0, product = 1;
#pragma omp parallel
#pragma omp master
  {
    CHECK(fibonacci(12) == 144);
#pragma omp taskgroup
    for (int i = 0; i < 5; ++i) {
#pragma omp task
#pragma omp task
#pragma omp atomic
      ++grouped;
    }
    CHECK(grouped == 5);
    Counted counted;
    counted.value = 3;
#pragma omp taskloop grainsize(7) reduction(+ : sum) lastprivate(last) firstprivate(counted)
    for (int i = 100; i > 0; i -= 2)
      sum += last = i * counted.value;
    CHECK(sum == 7650 && last == 6);
#pragma omp taskgroup task_reduction(* : product)
    for (int i = 1; i <= 10; ++i) {
#pragma omp task in_reduction(* : product)
      product *= i;
    }
    CHECK(product == 3628800);
    for (counted.value = 0; counted.value < 700; ++counted.value) {
#pragma omp task firstprivate(counted) untied
      {
#pragma omp taskyield
#pragma omp atomic
        done += counted.value;
      }
    }
  }
  CHECK(done == 700 * 699 / 2 && Counted::alive == 0);

  sum = 0;
#pragma omp parallel reduction(task, + : sum)
#pragma omp task in_reduction(+ : sum)
  sum += 2;
#pragma omp parallel
#pragma omp for reduction(task, + : sum)
  for (int i = 0; i < 20; ++i) {
#pragma omp task in_reduction(+ : sum)
    sum += i;
  }
  CHECK(sum == 2 * omp_get_max_threads() + 190);
}

// Any order that keeps the dependences gives what the serial one does.
static void graph() {
  unsigned cells[8] = {1, 2, 3, 4, 5, 6, 7, 8}, serial[8] = {1, 2, 3, 4, 5, 6, 7, 8};
#pragma omp parallel
#pragma omp single
  for (int step = 0; step < 150; ++step) {
    const int from = std::rand() % 8, to = (from + 1 + std::rand() % 7) % 8;
    if (step % 5 == 0) {
      serial[to] += step;
#pragma omp task depend(mutexinoutset : cells[to])
      cells[to] += step;
      continue;
    }
    serial[to] = serial[to] * 31 + serial[from];
#pragma omp task depend(in : cells[from]) depend(inout : cells[to]) if (step % 17 != 0)
    {
      dawdle(step);
      cells[to] = cells[to] * 31 + cells[from];
    }
    if (step % 41 != 0) continue;
#pragma omp taskwait depend(in : cells[to])
    CHECK(cells[to] == serial[to]);
  }
  CHECK(std::memcmp(cells, serial, sizeof cells) == 0);
}

// A token goes round the team and back, with no call of the runtime.
static void spins() {
  int token = 0;
#pragma omp parallel
  for (int round = 0; round < 2; ++round) {
    const int size = omp_get_num_threads(), mine = round * size + size - 1 - omp_get_thread_num();
    while (__atomic_load_n(&token, __ATOMIC_ACQUIRE) != mine) {
    }
    __atomic_store_n(&token, mine + 1, __ATOMIC_RELEASE);
  }
}

static void add_in_parallel(void* from, void* to, int* count, MPI_Datatype*) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < *count; ++i)
    static_cast<int*>(to)[i] += static_cast<int*>(from)[i];
}

static void messages() {
  int ranks, funneled = 0, work = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
#pragma omp parallel
  {
    int is_main, got = -1;
    const int number = omp_get_thread_num(), opposite = omp_get_num_threads() - 1 - number;
    MPI_Is_thread_main(&is_main);
    CHECK(is_main == (number == 0));
#pragma omp master
    MPI_Allreduce(&rank, &funneled, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#pragma omp for schedule(dynamic) reduction(+ : work)
    for (int i = 0; i < 50; ++i)
      work += i;
#pragma omp single
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Sendrecv(&number, 1, MPI_INT, next, opposite, &got, 1, MPI_INT, previous, number,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(got == opposite);
  }
  CHECK(funneled == ranks * (ranks - 1) / 2 && work == 1225);

  int values[6] = {1, 2, 3, 4, 5, 6};
  MPI_Op op;
  MPI_Op_create(add_in_parallel, 1, &op);
  MPI_Allreduce(MPI_IN_PLACE, values, 6, MPI_INT, op, MPI_COMM_WORLD);
  MPI_Op_free(&op);
  CHECK(values[0] == ranks && values[5] == 6 * ranks);
}

int main(int argc, char** argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::srand(std::atoi(argv[1]) + rank);
  for (const int size : {4, 1, 2, 7}) {
    omp_set_num_threads(size);
    for (int round = 0; round < 3; ++round)
      loops();
    for (const auto check : {loops_that_depend, regions, nesting, locks, tasks, graph, messages})
      check();
  }
  omp_set_num_threads(3);
  spins();
  if (rank == 0) std::puts("ok");
  return MPI_Finalize();
}

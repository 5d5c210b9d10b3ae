// Each rank changes or asks for something that a process has one of, and checks it after the others
// have done the same.
#include <arpa/inet.h>
#include <netdb.h>
#include <pwd.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <exception>
#include <memory_resource>
#include <new>
#include <set>
#include <string>
#include <vector>

#include "../fibers/check.h"

std::size_t count_distinct(long own) {
  std::vector<long> all(size);
  MPI_Allgather(&own, 1, MPI_LONG, all.data(), 1, MPI_LONG, MPI_COMM_WORLD);
  return std::set(all.begin(), all.end()).size();
}

void check_ids() {
  cpu_set_t cores;
  CHECK(gettid() == getpid() && syscall(SYS_gettid) == getpid() && syscall(SYS_getpid) == getpid());
  CHECK(sched_getaffinity(getpid(), sizeof cores, &cores) == 0);
  const std::size_t processes = count_distinct(getpid());
  const std::size_t hosts = count_distinct(gethostid());
  if (rank == 0) printf("%zu processes on %zu hosts\n", processes, hosts);

  std::array<char, MPI_MAX_PROCESSOR_NAME> first_host{};
  int length = 0;
  MPI_Get_processor_name(first_host.data(), &length);
  MPI_Bcast(first_host.data(), first_host.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
  CHECK(hosts == 1 || gethostbyname(first_host.data()) != nullptr);
}

template <int parity>
void handler() {
  _exit(10 + parity);
}

void check_hooks() {
  std::pmr::monotonic_buffer_resource pool(std::pmr::new_delete_resource());
  const auto own = rank % 2 == 0 ? handler<0> : handler<1>;
  CHECK(std::pmr::set_default_resource(&pool) == std::pmr::new_delete_resource());
  CHECK(std::set_new_handler(own) == nullptr);
  std::set_terminate(own);
  const auto on_broken_pipe = rank % 2 == 0 ? SIG_IGN : SIG_DFL;
  signal(SIGPIPE, on_broken_pipe);
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(std::pmr::set_default_resource(nullptr) == &pool);
  CHECK(std::get_new_handler() == own && std::get_terminate() == own);
  CHECK(signal(SIGPIPE, SIG_DFL) == on_broken_pipe);
}

void check_texts() {
  int point = 0;
  int sign = 0;
  CHECK(std::string(getenv("LIST")) == "a:b");
  strtok(getenv("LIST"), ":");
  const char* const address = inet_ntoa({htonl(rank)});
  const char* const digits = ecvt(100 + rank, 3, &point, &sign);
  const char* const error = strerror(1000 + rank);
  const passwd* const user = getpwuid(rank % 2);
  setenv("TZ", ("ZZZ-" + std::to_string(rank % 12)).c_str(), 1);
  tzset();
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(std::string(getenv("LIST")) == "a");
  CHECK(address == "0.0.0." + std::to_string(rank) && digits == std::to_string(100 + rank));
  CHECK(error == "Unknown error " + std::to_string(1000 + rank));
  CHECK(user == nullptr || user->pw_uid == rank % 2U);
  const time_t midnight = 0;
  tm local{};
  CHECK(localtime_r(&midnight, &local)->tm_hour == rank % 12);
}

int main(int argc, char** argv) {
  start(&argc, &argv);
  check_ids();
  check_hooks();
  check_texts();
  return MPI_Finalize();
}

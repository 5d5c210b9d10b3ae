#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <thread>

#include "tools/points/local.hpp"

namespace tutti::tools {
namespace {

void take_turns(Round& round, int worker) {
  constexpr std::chrono::milliseconds while_others_work{20};
  try {
    while (round.has_waiting()) {
      if (const std::optional<Round::Turn> turn = round.take())
        round.work(*turn, worker);
      else if (round.has_waiting())
        std::this_thread::sleep_for(while_others_work);
    }
  } catch (...) {
    round.abandon();
    throw;
  }
}

void show_until_stopped(const std::stop_token& stop, const Round& round, ProgressBar& bar) {
  constexpr std::chrono::milliseconds between_looks{100};
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  do {
    bar.show(round.tally());
  } while (!stopped.wait_for(lock, stop, between_looks, [&] { return stop.stop_requested(); }));
}

}  // namespace

int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void run_in_threads(Round& round, int workers, ProgressBar& bar) {
  std::jthread display;
  if (bar.is_on_terminal())
    display = std::jthread(show_until_stopped, std::ref(round), std::ref(bar));

  const std::ptrdiff_t threads = std::min<std::ptrdiff_t>(workers, std::ssize(round.waiting()));
  std::vector<std::future<void>> others;
  for (int worker = 1; worker < threads; ++worker)
    others.push_back(std::async(take_turns, std::ref(round), worker));
  take_turns(round, 0);
  for (std::future<void>& other : others)
    other.get();
}

}  // namespace tutti::tools

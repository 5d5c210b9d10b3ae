#include "os/processes/local_processes.hpp"

#include <fcntl.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <new>
#include <utility>

#include "os/date.hpp"
#include "os/memory.hpp"
#include "os/stopwatch.hpp"

namespace tutti::os {
namespace {

// Any other event is an output: twice its rank, plus 1 for standard error.
constexpr int doorbell_event = -1;
constexpr int departure_event = -2;
constexpr int news_event = -3;

constexpr int most_events = 64;
constexpr int patience_ms = 100;
constexpr std::size_t pipe_size = 64 << 10;

SharedArea& area_in(const std::shared_ptr<std::byte>& mapping) {
  if (!mapping) throw std::bad_alloc();
  return *reinterpret_cast<SharedArea*>(mapping.get());
}

}  // namespace

LocalProcesses::LocalProcesses(int ranks, int workers, Listener& listener)
    : listener_(listener),
      size_(ranks),
      memory_(File::in_memory(SharedArea::size_for(ranks))),
      mapping_(map_shared(memory_.path())),
      area_(area_in(mapping_)),
      events_(epoll_create1(EPOLL_CLOEXEC), "watch processes"),
      buffer_(pipe_size) {
  area_.date = start_date;
  area_.workers = workers;
  area_.coordinator = getpid();
  area_.doorbell = doorbell_.reading.descriptor();
  area_.lifeline = children_.lifeline().descriptor();
  watch(doorbell_.reading, doorbell_event);
  watch(children_.signals(), departure_event);
}

void LocalProcesses::watch(const File& file, int event) {
  if (event != news_event) fcntl(file.descriptor(), F_SETFL, O_NONBLOCK);
  epoll_event wanted{.events = EPOLLIN, .data = {.fd = event}};
  if (epoll_ctl(events_.descriptor(), EPOLL_CTL_ADD, file.descriptor(), &wanted) != 0)
    throw std::bad_alloc();
}

void LocalProcesses::start(Launch launch) {
  const int rank = launch.rank;
  launch.variables[area_variable] = memory_.path();
  launch.variables[rank_variable] = std::to_string(rank);
  Pipe output = Pipe::make();
  Pipe errors = Pipe::make();
  children_.start(launch, {output.writing.descriptor(), errors.writing.descriptor(),
                           &area_.slot(rank).last_words.start_error});
  watch(output.reading, 2 * rank);
  watch(errors.reading, 2 * rank + 1);
  ranks_.resize(rank);
  ranks_.push_back({{std::move(output.reading), std::move(errors.reading)}});
  open_outputs_ += 2;
}

void LocalProcesses::take_output() {
  while (handle_events(0) == most_events) {
  }
}

bool LocalProcesses::exchange(int rank, Packet& outgoing, Packet& incoming, Bounce /*bounce*/) {
  // What one rank has printed comes before anything of the next.
  if (std::exchange(last_rank_, rank) != rank) take_output();
  const auto pass_to_rank = [&] { return pass(rank); };
  if (!ranks_[rank].ended && area_.mailbox.exchange(outgoing, incoming, pass_to_rank)) return true;
  outgoing.clear();
  return false;
}

bool LocalProcesses::pass(int rank) {
  RankSlot& slot = area_.slot(rank);
  give_baton(slot, Baton::with_rank);
  const auto is_back = [&] { return slot.baton != Baton::with_rank; };
  if (spinner_.spin_until(is_back)) return !ranks_[rank].ended;

  // The rank may be waiting for another, outside MPI. Only it can tell.
  const double start = real_seconds();
  double kept = 0;
  while (!wait_until(is_back, std::clamp(kept / 4, 1e-3, 20e-3))) {
    kept = real_seconds() - start;
    remind(slot, static_cast<std::uint32_t>(std::min(std::ceil(kept * 1e3), 1e9)));
  }
  if (kept > 0) slot.kept_ms = 0;
  return !ranks_[rank].ended;
}

template <class Condition>
bool LocalProcesses::wait_until(Condition condition, double seconds) {
  const double deadline = real_seconds() + seconds;
  area_.coordinator_asleep = true;
  for (double left = seconds; !condition() && left > 0; left = deadline - real_seconds()) {
    handle_events(std::min(static_cast<int>(std::ceil(left * 1e3)), patience_ms));
    if (!condition()) listener_.still_waiting();
  }
  area_.coordinator_asleep = false;
  return condition();
}

std::vector<int> LocalProcesses::knocking(double seconds) {
  if (seconds > 0) {
    wait_until([&] { return area_.some_rank_knocks.load(); }, seconds);
  }
  std::vector<int> ranks;
  if (!area_.some_rank_knocks) return ranks;
  area_.some_rank_knocks = false;
  for (int rank = 0; rank < size_; ++rank) {
    if (area_.slot(rank).knocks.exchange(false)) ranks.push_back(rank);
  }
  return ranks;
}

void LocalProcesses::watch_also(const File& file) {
  watch(file, news_event);
}

void LocalProcesses::await_news() {
  has_news_ = false;
  constexpr double a_day = 86'400;
  wait_until([this] { return has_news_ || area_.some_rank_knocks; }, a_day);
}

int LocalProcesses::share_memory(int /*rank*/, std::uint64_t key, std::uint64_t bytes) {
  SharedBlock& block = shared_blocks_[key];
  if (!block.file && bytes <= machine_memory()) block.file = File::in_memory(bytes);
  return block.file.descriptor();
}

void LocalProcesses::drop_memory(int /*rank*/, std::uint64_t key, int sharers) {
  if (++shared_blocks_[key].mapped == sharers) shared_blocks_.erase(key);
}

int LocalProcesses::handle_events(int timeout_ms) {
  std::array<epoll_event, most_events> events;
  const int count = epoll_wait(events_.descriptor(), events.data(), most_events, timeout_ms);
  bool departures = false;
  for (const epoll_event& each : std::span(events.data(), std::max(count, 0))) {
    const int event = each.data.fd;
    if (event == doorbell_event)
      std::ignore = read(doorbell_.reading.descriptor(), buffer_.data(), buffer_.size());
    else if (event == departure_event)
      departures = true;
    else if (event == news_event)
      has_news_ = true;
    else
      read_output(event / 2, event % 2);
  }
  if (departures && !stopped_) collect_departures();
  return count;
}

void LocalProcesses::read_output(int rank, int stream) {
  File& file = ranks_[rank].outputs[stream];
  if (!file) return;
  const ssize_t size = read(file.descriptor(), buffer_.data(), buffer_.size());
  if (size > 0) {
    listener_.printed(rank, stream, {buffer_.data(), static_cast<std::size_t>(size)});
  } else if (size == 0) {
    epoll_ctl(events_.descriptor(), EPOLL_CTL_DEL, file.descriptor(), nullptr);
    file = File();
    --open_outputs_;
  }
}

void LocalProcesses::collect_departures() {
  for (Departure& departure : children_.departures()) {
    ranks_[departure.rank].ended = true;
    RankSlot& slot = area_.slot(departure.rank);
    give_baton(slot, Baton::dismissed);
    departure.last_words = slot.last_words;
    if (slot.last_words.has_backtrace) {
      departure.backtrace.assign(area_.backtrace.data(),
                                 std::min(area_.backtrace_size, area_.backtrace.size()));
    }
    listener_.departed(departure);
  }
}

void LocalProcesses::let_output_end() {
  const double deadline = real_seconds() + 1;
  while (open_outputs_ > 0 && real_seconds() < deadline)
    handle_events(patience_ms);
}

void LocalProcesses::stop() {
  if (std::exchange(stopped_, true)) return;
  children_.stop();
  for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
    read_output(rank, 0);
    read_output(rank, 1);
  }
}

}  // namespace tutti::os

#include "os/distributed/remote_processes.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "os/stopwatch.hpp"

namespace tutti::os {
namespace {

constexpr double between_looks = 0.1;

}  // namespace

void RemoteProcesses::ask(int worker, Errand errand, const auto&... arguments) {
  Packet packet;
  packet.put(errand, arguments...);
  link_.send(worker, packet);
}

RemoteProcesses::RemoteProcesses(Link link, std::vector<int> worker_of_rank,
                                 std::span<const Opening> openings, Listener& listener)
    : link_(std::move(link)),
      listener_(listener),
      worker_of_rank_(std::move(worker_of_rank)),
      is_running_(openings.size(), true),
      bounce_buffer_(SharedArea::bounce_size) {
  for (int worker = 0; worker < std::ssize(openings); ++worker)
    ask(worker, Errand::begin, openings[worker]);
}

void RemoteProcesses::start(Launch launch) {
  Packet packet;
  packet.put(Errand::start);
  put_launch(packet, launch);
  link_.send(worker_of_rank_[launch.rank], packet);
}

bool RemoteProcesses::exchange(int rank, Packet& outgoing, Packet& incoming, Bounce bounce) {
  ask(worker_of_rank_[rank], Errand::exchange, rank, outgoing.bytes(),
      bounce_buffer().first(bounce.to_rank), bounce.from_rank);
  outgoing.clear();
  incoming.clear();
  Packet answer = await_answer();
  const bool is_alive = answer.get<bool>();
  incoming.append(answer.get_bytes());
  std::ranges::copy(answer.get_bytes(), bounce_buffer_.begin());
  return is_alive;
}

std::vector<int> RemoteProcesses::knocking(double seconds) {
  const double deadline = real_seconds() + seconds;
  for (double left = seconds; knocking_.empty() && left > 0; left = deadline - real_seconds()) {
    if (!listen(std::min(left, between_looks))) listener_.still_waiting();
  }
  std::ranges::sort(knocking_);
  return std::exchange(knocking_, {});
}

int RemoteProcesses::share_memory(int rank, std::uint64_t key, std::uint64_t bytes) {
  const int first = shared_blocks_.try_emplace(key, SharedBlock{rank}).first->second.first_rank;
  if (!are_together(rank, first)) {
    throw InputError(
        "ranks {} and {} want to share memory, but run on different workers; start a number of "
        "workers that divides the number of simulated nodes",
        first, rank);
  }
  ask(worker_of_rank_[rank], Errand::share_memory, key, bytes);
  return await_answer().get<int>();
}

void RemoteProcesses::drop_memory(int rank, std::uint64_t key, int sharers) {
  ask(worker_of_rank_[rank], Errand::drop_memory, key, sharers);
  if (++shared_blocks_[key].mapped == sharers) shared_blocks_.erase(key);
}

void RemoteProcesses::let_output_end() {
  for (int worker = 0; worker < std::ssize(is_running_); ++worker) {
    ask(worker, Errand::let_output_end);
    await_answer();
  }
}

void RemoteProcesses::stop() {
  if (std::exchange(is_stopping_, true)) return;
  for (int worker = 0; worker < std::ssize(is_running_); ++worker)
    ask(worker, Errand::stop);
  constexpr double patience = 4;
  const double deadline = real_seconds() + patience;
  while (std::ranges::count(is_running_, true) > 0 && !link_.is_broken() &&
         real_seconds() < deadline)
    listen(between_looks);
}

Packet RemoteProcesses::await_answer() {
  while (!answer_) {
    if (!listen(between_looks)) listener_.still_waiting();
  }
  return *std::exchange(answer_, std::nullopt);
}

bool RemoteProcesses::listen(double seconds) {
  std::optional<Link::Frame> frame = link_.receive(seconds);
  if (frame) take(*frame);
  if (link_.is_broken() && !is_stopping_)
    throw InputError("the real MPI job has ended, or has lost a worker");
  return frame.has_value();
}

void RemoteProcesses::take(Link::Frame& frame) {
  Packet& packet = frame.packet;
  const auto news = packet.get<News>();
  if (news == News::stopped || news == News::lost) is_running_[frame.worker] = false;
  if (is_stopping_ && news != News::printed) return;
  switch (news) {
    case News::answer:
      answer_ = std::move(packet);
      return;
    case News::printed: {
      const int rank = packet.get<int>();
      const int stream = packet.get<int>();
      return listener_.printed(rank, stream, packet.get_text());
    }
    case News::departed:
      return listener_.departed(get_departure(packet));
    case News::knocked:
      for (auto left = packet.get<std::size_t>(); left > 0; --left)
        knocking_.push_back(packet.get<int>());
      return;
    case News::lost: {
      const std::string host = packet.get_text();
      throw InputError("worker {} on {} {}, which ends the run", frame.worker, host,
                       packet.get_text());
    }
    default:
      throw InputError("{}", packet.get_text());
  }
}

}  // namespace tutti::os

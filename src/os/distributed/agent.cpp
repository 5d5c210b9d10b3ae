#include "os/distributed/agent.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "os/date.hpp"
#include "os/distributed/messages.hpp"
#include "os/processes/local_processes.hpp"
#include "os/workers/cores.hpp"

namespace tutti::os {
namespace {

// Without them the loader would go on, and the program would run on its real MPI.
void require_preloaded_libraries(const Launch& launch) {
  for (const std::string_view library : split(launch.variables.at("LD_PRELOAD"), ':')) {
    if (library.starts_with('/') && access(std::string(library).c_str(), R_OK) != 0)
      throw InputError("it has no '{}'; Tutti must be at the same path on all hosts", library);
  }
}

class Agent final : Processes::Listener {
 public:
  explicit Agent(Link link) : link_(std::move(link)) {}
  [[noreturn]] void run();

 private:
  void printed(int rank, int stream, std::string_view text) override {
    tell(News::printed, rank, stream, std::span(text));
  }
  void departed(const Departure& departure) override;
  void still_waiting() override;

  void tell(News news, const auto&... arguments) {
    Packet packet;
    packet.put(news, arguments...);
    link_.send(0, packet);
  }
  void tell_of_knocks();
  void listen(double seconds);
  void perform(Packet& errand);
  void begin(const Opening& opening);
  void exchange(Packet& errand);
  [[noreturn]] void end(int status);

  Link link_;
  int worker_ = 0;
  int neighbours_ = 1;  // the workers on this host
  std::string host_;
  std::optional<LocalProcesses> processes_;
  std::deque<Packet> errands_;
  bool is_in_errand_ = false;
};

void Agent::run() {
  std::optional<Link::Frame> greeting;
  while (!(greeting = link_.receive(1))) {
    if (link_.is_broken()) _exit(0);  // MPI has not started, and has said why.
  }
  worker_ = greeting->worker;
  neighbours_ = greeting->packet.get<int>();
  host_ = greeting->packet.get_text();

  while (true) {
    if (errands_.empty() && processes_) {
      processes_->await_news();
      tell_of_knocks();
    }
    if (errands_.empty()) listen(processes_ ? 0 : 1);
    if (errands_.empty()) continue;
    Packet errand = std::move(errands_.front());
    errands_.pop_front();
    try {
      is_in_errand_ = true;
      perform(errand);
    } catch (const std::exception& error) {
      const std::string reason = fmt::format("worker {} on {}: {}", worker_, host_, error.what());
      tell(News::refused, std::span(reason));
    }
    is_in_errand_ = false;
  }
}

// Stopping cannot wait, since a rank may be keeping the baton.
void Agent::listen(double seconds) {
  std::optional<Link::Frame> frame = link_.receive(seconds);
  if (link_.is_broken()) {
    write_error(
        fmt::format("tutti: worker {} on {} has been lost, which ends the run\n", worker_, host_));
    end(lost_worker_status);
  }
  if (!frame) return;
  if (frame->packet.at_end()) end(0);
  if (static_cast<Errand>(frame->packet.bytes().front()) != Errand::stop)
    return errands_.push_back(std::move(frame->packet));

  if (processes_) processes_->stop();
  tell(News::stopped);
  while (!link_.is_broken() && !link_.receive(1)) {
  }
  end(0);
}

void Agent::still_waiting() {
  if (is_in_errand_) listen(0);
}

void Agent::end(int status) {
  if (processes_) processes_->stop();
  _exit(status);
}

void Agent::perform(Packet& errand) {
  switch (errand.get<Errand>()) {
    case Errand::begin:
      return begin(errand.get<Opening>());
    case Errand::start: {
      const Launch launch = get_launch(errand);
      require_preloaded_libraries(launch);
      return processes_ ? processes_->start(launch) : void();
    }
    case Errand::exchange:
      return processes_ ? exchange(errand) : void();
    case Errand::share_memory: {
      const auto key = errand.get<std::uint64_t>();
      return tell(News::answer, processes_->share_memory(0, key, errand.get<std::uint64_t>()));
    }
    case Errand::drop_memory: {
      const auto key = errand.get<std::uint64_t>();
      return processes_->drop_memory(0, key, errand.get<int>());
    }
    default:
      processes_->let_output_end();
      return tell(News::answer);
  }
}

// Workers that their launcher has not bound share the host's cores out.
void Agent::begin(const Opening& opening) {
  require_room_for_processes(opening.share);
  start_date = opening.date;
  const int even_share = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)) / neighbours_;
  const int cores = opening.cores > 0 ? opening.cores : std::clamp(even_share, 1, physical_cores());
  processes_.emplace(opening.ranks, cores, static_cast<Listener&>(*this));
  processes_->watch_also(link_.socket());
}

void Agent::exchange(Packet& errand) {
  const int rank = errand.get<int>();
  Packet orders;
  Packet calls;
  orders.append(errand.get_bytes());
  std::ranges::copy(errand.get_bytes(), processes_->bounce_buffer().begin());
  const bool is_alive = processes_->exchange(rank, orders, calls, {});
  processes_->take_output();
  tell_of_knocks();
  tell(News::answer, is_alive, calls.bytes(),
       processes_->bounce_buffer().first(errand.get<std::size_t>()));
}

void Agent::tell_of_knocks() {
  if (const std::vector<int> ranks = processes_->knocking(0); !ranks.empty())
    tell(News::knocked, std::span(ranks));
}

void Agent::departed(const Departure& departure) {
  Packet packet;
  packet.put(News::departed);
  put_departure(packet, departure);
  link_.send(0, packet);
}

}  // namespace

void run_agent(Link link) {
  Agent(std::move(link)).run();
}

}  // namespace tutti::os

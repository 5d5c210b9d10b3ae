#pragma once

#include <memory>
#include <queue>
#include <vector>

#include "observe/history/history_builder.hpp"
#include "observe/traces/dated/format.hpp"

namespace tutti::observe {

// Hands a run's history to a format in the order of time. A rank that is busy with its messages is
// a little ahead of the kernel's clock, so its events are held back until that catches up.
class Tracer final : Listener {
 public:
  Tracer(HistoryBuilder& history_builder, std::unique_ptr<TraceFormat> format);

  // Once the history is complete. Throws InputError.
  void publish();

 private:
  struct Held {
    Event event;
    std::uint64_t number = 0;

    bool operator>(const Held& other) const {
      return std::pair(event.time, number) > std::pair(other.event.time, other.number);
    }
  };

  void began(kernel::Rank rank, State state, sim::Time time) override;
  void ended(kernel::Rank rank, State state, sim::Time time) override;
  void sent(const Message& message, kernel::RequestId request) override;
  void arrived(const Message& message, kernel::RequestId request, sim::Time time) override;
  void expected(kernel::Rank rank, kernel::RequestId request, sim::Time time) override;
  void completed(kernel::Rank rank, kernel::RequestId request, bool cancelled,
                 sim::Time time) override;

  void add(const Event& event);
  void write_held(sim::Time until);
  void write(Event event);

  const HistoryBuilder& history_builder_;
  std::unique_ptr<TraceFormat> format_;
  std::priority_queue<Held, std::vector<Held>, std::greater<>> held_;
  ByRequest<sim::Time> latest_;  // the time of its latest event
  std::uint64_t events_ = 0;
  sim::Time written_until_ = 0;
};

}  // namespace tutti::observe

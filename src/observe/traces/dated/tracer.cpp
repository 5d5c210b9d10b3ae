#include "observe/traces/dated/tracer.hpp"

#include <algorithm>
#include <utility>

namespace tutti::observe {

Tracer::Tracer(HistoryBuilder& history_builder, std::unique_ptr<TraceFormat> format)
    : history_builder_(history_builder), format_(std::move(format)) {
  history_builder.add(*this);
}

void Tracer::began(kernel::Rank rank, State state, sim::Time time) {
  add({time, rank, Event::begin, state});
}

void Tracer::ended(kernel::Rank rank, State state, sim::Time time) {
  add({time, rank, Event::end, state});
}

void Tracer::sent(const Message& message, kernel::RequestId request) {
  latest_[request] = message.sent;
  add({message.sent, message.from, Event::send, {}, message, request});
}

void Tracer::arrived(const Message& message, kernel::RequestId request, sim::Time time) {
  latest_[request] = std::max({time, message.sent, latest_[request]});
  add({latest_[request], message.to, Event::arrival, {}, message, request});
}

void Tracer::expected(kernel::Rank rank, kernel::RequestId request, sim::Time time) {
  latest_[request] = time;
  if (format_->has_requests()) add({time, rank, Event::receive, {}, {}, request});
}

void Tracer::completed(kernel::Rank rank, kernel::RequestId request, bool cancelled,
                       sim::Time time) {
  time = std::max(time, std::exchange(latest_[request], 0));
  if (format_->has_requests())
    add({time, rank, cancelled ? Event::cancellation : Event::completion, {}, {}, request});
}

void Tracer::add(const Event& event) {
  const sim::Time now = history_builder_.now();
  write_held(now);
  if (event.time <= now)
    write(event);
  else
    held_.push({event, ++events_});
}

void Tracer::write_held(sim::Time until) {
  for (; !held_.empty() && held_.top().event.time <= until; held_.pop())
    write(held_.top().event);
}

// A rank whose threads all wait learns of the time late.
void Tracer::write(Event event) {
  event.time = written_until_ = std::max(event.time, written_until_);
  format_->write(event);
}

void Tracer::publish() {
  write_held(sim::never);
  format_->publish(std::max(history_builder_.end(), written_until_));
}

}  // namespace tutti::observe

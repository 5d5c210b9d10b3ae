#include "drivers/program/processes/connection.hpp"

#include <algorithm>
#include <utility>

#include "kernel/memory.hpp"
#include "kernel/port.hpp"
#include "os/memory.hpp"

namespace tutti::drivers {
namespace {

// Visits the rest of the run in which the part starts, and then all that follows, each with the
// number of bytes before it.
void for_each_stretch(const RegionPart& part, auto visit) {
  const kernel::Region& whole = part.region;
  if (whole.run == 0) return visit(kernel::Region{whole.address + part.offset, part.bytes}, 0);
  const auto runs_before = static_cast<std::int64_t>(part.offset / whole.run);
  const kernel::Address run_start = whole.address + runs_before * whole.stride;
  const std::uint64_t into_run = part.offset % whole.run;
  const std::uint64_t head = std::min(whole.run - into_run, part.bytes);
  visit(kernel::Region{run_start + into_run, head}, 0);
  visit(kernel::Region{run_start + whole.stride, part.bytes - head, whole.run, whole.stride}, head);
}

void gather(const RegionPart& part, std::byte* packed) {
  for_each_stretch(part, [packed](const kernel::Region& stretch, std::uint64_t before) {
    kernel::copy_region(os::at_address(stretch.address), stretch, packed + before,
                        {.bytes = stretch.bytes});
  });
}

void scatter(const std::byte* packed, const RegionPart& part) {
  for_each_stretch(part, [packed](const kernel::Region& stretch, std::uint64_t before) {
    kernel::copy_region(packed + before, {.bytes = stretch.bytes}, os::at_address(stretch.address),
                        stretch);
  });
}

}  // namespace

Connection::Connection(os::Line& line, os::Packet first, std::function<void()> add_news)
    : line_(line), add_news_(std::move(add_news)), orders_(std::move(first)) {
  obey();
}

void Connection::set_out(double seconds, double streaming) {
  rest_ = {};
  end_turn();
  if (calls_.bytes().size() > os::Mailbox::capacity) return static_cast<void>(hand_over());
  line_.set_out(calls_, seconds, streaming);
  is_out_ = true;
}

// Progress tasks may come first, and their calls go before those that have been added.
void Connection::come_home() {
  if (!std::exchange(is_out_, false)) return;
  const os::Packet later = std::exchange(calls_, {});
  const bool was_in_use = std::exchange(in_use_, true);
  line_.come_home(orders_, for_turns_);
  if (!obey()) hand_over();
  in_use_ = was_in_use;
  calls_.append(later.bytes());
}

Seat Connection::hand_over() {
  come_home();
  const bool was_in_use = std::exchange(in_use_, true);
  std::optional<Seat> seat;
  while (!seat) {
    line_.exchange(calls_, orders_, resting_ ? for_turns_ : for_answers_);
    seat = obey();
  }
  in_use_ = was_in_use;
  return *seat;
}

Seat Connection::rest(const Rest& how) {
  come_home();
  rest_ = how;
  end_turn();
  return hand_over();
}

void Connection::end_turn() {
  os::flush_standard_output();
  add_news_();
  calls_.put(Call::rest, rest_);
  resting_ = true;
}

void Connection::copy(const RegionPart& part, auto work) {
  line_.note_copy(part.region.bytes);
  work(part);
  line_.note_copy(0);
}

// Gives nothing unless the packet ends with an answer.
std::optional<Seat> Connection::obey() {
  while (true) {
    switch (orders_.get<Order>()) {
      case Order::write:
        copy(orders_.get<RegionPart>(),
             [this](auto& part) { scatter(orders_.take(part.bytes), part); });
        break;
      case Order::outcome: {
        const auto request = orders_.get<kernel::RequestId>();
        outcome(request) = orders_.get<kernel::Outcome>();
        break;
      }
      case Order::load:
        copy(orders_.get<RegionPart>(),
             [this](auto& part) { gather(part, line_.bounce_buffer().data()); });
        return std::nullopt;
      case Order::unload:
        copy(orders_.get<RegionPart>(),
             [this](auto& part) { scatter(line_.bounce_buffer().data(), part); });
        return std::nullopt;
      case Order::task:
        resting_ = false;
        latest_task_ = orders_.get<sim::Time>();
        kernel::ProgressTask::from(orders_.get<kernel::Token>()).resume();
        end_turn();
        return std::nullopt;
      case Order::answer:
        resting_ = false;
        now_ = orders_.get<sim::Time>();
        return orders_.get<Seat>();
    }
  }
}

kernel::RequestId Connection::new_request(bool complete) {
  const kernel::RequestId request{outcomes_.acquire()};
  outcome(request) = complete ? std::optional(kernel::Outcome{}) : std::nullopt;
  return request;
}

std::optional<kernel::Outcome>& Connection::outcome(kernel::RequestId request) {
  return outcomes_[static_cast<std::uint32_t>(request)];
}

void Connection::forget(kernel::RequestId request) {
  outcomes_.release(static_cast<std::uint32_t>(request));
}

}  // namespace tutti::drivers

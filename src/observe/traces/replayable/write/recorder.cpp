#include "observe/traces/replayable/write/recorder.hpp"

#include <sys/mman.h>

#include "base/input_error.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::trace {
namespace {

// Higher tags in a collective context are those of MPI's own housekeeping.
constexpr std::int32_t tags_of_schedules = 1 << 30;

std::string pattern_fields(kernel::Envelope pattern) {
  std::string fields =
      pattern.source == kernel::any_source ? " from=any" : fmt::format(" from={}", pattern.source);
  if (pattern.tag == kernel::any_tag)
    fields += " tag=any";
  else
    add_field(fields, "tag", pattern.tag, 0);
  add_field(fields, "comm", pattern.context, kernel::world_context);
  return fields;
}

}  // namespace

Recorder::Recorder(const std::string& path, kernel::Kernel& kernel, kernel::Rank ranks,
                   FunctionName function_name, bool keeps_copy)
    : path_(path), kernel_(kernel), function_name_(std::move(function_name)), ranks_(ranks) {
  if (!path.empty()) spool_.emplace(path);
  if (keeps_copy) copy_.emplace();
  append(fmt::format("{} {}\nranks {}\n", format_name, format_version, ranks));
  kernel.add_observer(*this);
}

void Recorder::publish() {
  if (spool_ && !obstacle_.empty()) throw InputError("'{}' was not written: {}", path_, obstacle_);
  free_collected();
  append("end\n");
  if (spool_) spool_->publish();
}

Recorded Recorder::copy() const {
  const int file = copy_ && obstacle_.empty() ? memfd_create("trace", MFD_CLOEXEC) : -1;
  const bool is_there = file >= 0 && write_all(file, *copy_);
  return {is_there ? fmt::format("/proc/self/fd/{}", file) : "", reacts_to_time_};
}

void Recorder::append(std::string_view text) {
  constexpr std::size_t longest_copy = 32 << 20;
  if (spool_) spool_->append(text);
  if (copy_ && copy_->append(text).size() > longest_copy) copy_.reset();
}

void Recorder::give_up() {
  if (!obstacle_.empty()) return;
  obstacle_ = fmt::format(
      "rank {1} has acted in the background since its {0}. A trace cannot hold one-sided or "
      "partitioned communication, or collective file accesses",
      last_function(), turn_.rank);
}

void Recorder::write(kernel::Rank rank, std::string_view line) {
  if (is_writing()) append(fmt::format("{} {}\n", rank, line));
}

Recorder::Entry& Recorder::entry(RequestId request) {
  const auto index = static_cast<std::size_t>(request);
  if (index >= entries_.size()) entries_.resize(index + 1);
  return entries_[index];
}

std::string Recorder::numbers_of(std::span<const RequestId> requests) {
  std::string text;
  for (const RequestId request : requests) {
    for (const std::uint64_t number : entry(request).numbers)
      text += fmt::format(" {}", number);
  }
  return text;
}

void Recorder::start(RequestId request, Entry::Kind kind, std::string line) {
  if (is_in_background()) give_up();
  const std::uint64_t number = ++ranks_[turn_.rank].requests;
  entry(request) = {kind, {number}};
  add_field(line, "request", static_cast<std::int64_t>(number), 0);
  write(line);
}

bool Recorder::is_within_collective(RequestId request, kernel::Envelope envelope) {
  if (ranks_[turn_.rank].running_collectives == 0 || envelope.tag < 0 ||
      envelope.tag >= tags_of_schedules ||
      envelope.context != kernel::collective_context(envelope.context))
    return false;
  entry(request) = {Entry::within_collective};
  return true;
}

void Recorder::posted_send(RequestId request, const kernel::Send& send) {
  if (!is_writing() || is_within_collective(request, send.envelope)) return;
  std::string line = fmt::format("send to={}", send.to);
  add_field(line, "tag", send.envelope.tag, 0);
  add_field(line, "comm", send.envelope.context, kernel::world_context);
  add_field(line, "as", send.envelope.source, turn_.rank);
  line += fmt::format(" bytes={}", send.data.bytes + send.padding);
  add_flag(line, "synchronous", send.mode == kernel::SendMode::synchronous);
  add_flag(line, "buffered", send.mode == kernel::SendMode::buffered);
  for (const SendFlag& flag : send_flags)
    add_flag(line, flag.word, send.*flag.property);
  start(request, Entry::message, std::move(line));
}

void Recorder::posted_receive(RequestId request, const kernel::Receive& receive) {
  if (!is_writing() || is_within_collective(request, receive.envelope)) return;
  if (receive.envelope.source == kernel::any_source) reacts_to_time_ = true;
  start(request, Entry::message,
        fmt::format("recv{} bytes={}", pattern_fields(receive.envelope), receive.data.bytes));
  entry(request).from_anyone = receive.envelope.source == kernel::any_source;
}

void Recorder::write_sender(RequestId request) {
  if (!std::exchange(entry(request).from_anyone, false)) return;
  const kernel::Request& receive = kernel_.request(request);
  if (receive.cancelled || receive.envelope.source == kernel::any_source) return;
  write(fmt::format("matched request={} from={}", entry(request).numbers.front(),
                    receive.envelope.source));
}

void Recorder::annotated(std::span<const char> note) {
  const std::string line(note.begin(), note.end());
  if (line.starts_with("group ")) {
    if (groups_.insert(line.substr(0, line.rfind(' '))).second) append(line + "\n");
  } else if (line.starts_with("neighbors ")) {
    append(line + "\n");
  } else if (line.starts_with("pack ")) {
    write(line);
  } else {
    announced_ = line;
  }
}

void Recorder::opened(RequestId request) {
  entry(request) = {Entry::compound};
  if (announced_.empty()) return;
  ++ranks_[turn_.rank].running_collectives;
  start(request, Entry::collective, std::exchange(announced_, {}));
}

void Recorder::closed(RequestId request) {
  Entry& closing = entry(request);
  if (closing.kind == Entry::collective) --ranks_[turn_.rank].running_collectives;
  if (closing.kind != Entry::compound || !is_in_background()) return;
  if (collected_.empty() || collector_.rank != turn_.rank || collector_.token != turn_.token)
    return give_up();
  closing.numbers = std::exchange(collected_, {});
}

void Recorder::released(RequestId request) {
  write_sender(request);
  const Numbers& numbers = entry(request).numbers;
  if (numbers.empty()) return;
  if (collector_.rank != turn_.rank || collector_.token != turn_.token) free_collected();
  collector_ = turn_;
  collected_.insert(collected_.end(), numbers.begin(), numbers.end());
  if (!is_in_background()) free_collected();
}

void Recorder::free_collected() {
  for (const std::uint64_t number : std::exchange(collected_, {}))
    write(collector_.rank, fmt::format("free {}", number));
}

void Recorder::finished(std::span<const RequestId> requests) {
  if (!is_writing()) return;
  if (is_in_background()) {
    for (const RequestId request : requests)
      released(request);
  } else if (const std::string numbers = numbers_of(requests); !numbers.empty()) {
    for (const RequestId request : requests)
      write_sender(request);
    write("wait" + numbers);
    const std::string_view function = last_function();
    if (function == "MPI_Waitany" || function == "MPI_Waitsome") reacts_to_time_ = true;
  }
}

void Recorder::cancelled(RequestId request) {
  for (const std::uint64_t number : entry(request).numbers)
    write(fmt::format("cancel {}", number));
}

// A test that finds its request complete is followed by a wait for it.
void Recorder::polled(const kernel::PollTarget& target, bool found) {
  if (target.blocking && !found) return;
  if (target.kind == kernel::Poll::probe) {
    if (last_function() != "MPI_Probe" || target.pattern.source == kernel::any_source)
      reacts_to_time_ = true;
    return write((found ? "probe" : "failed_probe") + pattern_fields(target.pattern));
  }
  reacts_to_time_ = true;
  const std::string verb = target.kind == kernel::Poll::test ? "test" : "testany";
  write(found ? verb : "failed_" + verb + numbers_of(target.requests));
}

// A few readings time a program's phases. More may be a loop that goes on until a deadline.
void Recorder::reads_clock() {
  constexpr std::uint32_t few = 8;
  if (++ranks_[turn_.rank].clock_readings > few) reacts_to_time_ = true;
  write("clock");
}

void Recorder::slept(sim::Time duration) {
  write(fmt::format("sleep {}", sim::to_seconds(std::max<sim::Time>(duration, 0))));
}

void Recorder::computes(const kernel::Work& work, double flops) {
  const bool measured = work.unit == kernel::Work::measured;
  write(fmt::format("{} {}", measured ? "compute" : "execute", flops));
}

}  // namespace tutti::trace

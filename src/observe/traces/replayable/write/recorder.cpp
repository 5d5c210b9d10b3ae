#include "observe/traces/replayable/write/recorder.hpp"

#include "base/input_error.hpp"
#include "exec/window/channel.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/lists.hpp"
#include "observe/traces/replayable/write/line.hpp"

namespace tutti::trace {
namespace {

// Higher tags in a collective context are those of MPI's own housekeeping.
constexpr std::int32_t tags_of_schedules = 1 << 30;

// A reader holds the lines between a wildcard and its sender in memory.
constexpr std::uint64_t farthest_sender = 256;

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

Recorder::Recorder(const RecorderSetup& setup, kernel::Kernel& kernel, CallSites sites)
    : path_(setup.path),
      kernel_(kernel),
      sites_(std::move(sites)),
      writer_(setup.path, kernel.ranks(), setup.keeps_copy),
      course_(kernel.ranks()),
      ranks_(kernel.ranks()) {
  if (!setup.measures_computation) writer_.define("unmeasured");
  if (setup.host_speed > 0) writer_.define(fmt::format("host_speed {}", setup.host_speed));
  kernel.add_observer(*this);
}

void Recorder::publish() {
  if (has_file() && !obstacle_.empty())
    throw InputError("'{}' was not written: {}", path_, obstacle_);
  for (const Entry& each : entries_) {
    if (each.wildcard) define_sender(*each.wildcard, kernel::any_source);
  }
  writer_.define(course_.definition());
  for (const std::string& line : sites_.definitions(has_file()))
    writer_.define(line);
  writer_.publish();
}

Recorded Recorder::copy() const {
  return {obstacle_.empty() ? writer_.copy() : "", course_.course(), writer_.actions()};
}

void Recorder::append(std::string_view line) {
  ++running().lines;
  writer_.add(rank_, line);
}

void Recorder::write(std::string_view line) {
  if (!running().is_in_call) append("call 0");
  course_.note(rank_, line);
  append(line);
}

void Recorder::write_step_or_action(std::string_view line) {
  if (running().resumed == 0) return write(line);
  const std::string step = fmt::format("for {} {}", running().resumed, line);
  course_.note_anywhere(rank_, step);
  append(step);
}

Recorder::Entry& Recorder::entry(RequestId request) {
  const auto index = static_cast<std::size_t>(request);
  if (index >= entries_.size()) entries_.resize(index + 1);
  return entries_[index];
}

void Recorder::start(RequestId request, std::string line) {
  RankState& rank = running();
  if (rank.resumed == 0) {
    const bool reuses = !rank.free_numbers.empty();
    entry(request).number = reuses ? rank.free_numbers.top() : ++rank.numbers;
    if (reuses) rank.free_numbers.pop();
    add_field(line, "request", entry(request).number, 0);
  }
  write_step_or_action(line);
}

Recorder::Number Recorder::retire(RequestId request) {
  const Number number = std::exchange(entry(request).number, 0);
  if (number != 0) running().free_numbers.push(number);
  return number;
}

void Recorder::began_turn(kernel::Turn turn, kernel::Rank waiter) {
  rank_ = turn.rank;
  knows_length_of_sleep_ = false;
  if (waiter != turn.rank) course_.add(Influence::threads);
}

void Recorder::entered(kernel::CallSite site) {
  const CallSites::Known& known = sites_.find(site);
  if (known.influence) course_.add(*known.influence);
  running().is_in_call = true;
  running().is_in_wtime = known.is_clock;
  running().awaits_any = known.influence == Influence::first_of_several;
  course_.note(rank_, known.hash);
  append(known.line);
}

void Recorder::left() {
  running().is_in_call = false;
}

bool Recorder::is_remade_by_replay(kernel::Envelope envelope) {
  if (envelope.context != kernel::collective_context(envelope.context)) return false;
  if (envelope.tag < 0)
    return exec::WindowChannel::is_of_access(envelope.tag) && windows_.contains(envelope.context);
  return running().running_collectives > 0 && envelope.tag < tags_of_schedules;
}

void Recorder::posted_send(RequestId request, const kernel::Send& send) {
  entry(request) = {};
  if (!writer_.is_writing() || is_remade_by_replay(send.envelope)) return;
  std::string line = fmt::format("send to={}", send.to);
  add_field(line, "tag", send.envelope.tag, 0);
  add_field(line, "comm", send.envelope.context, kernel::world_context);
  add_field(line, "as", send.envelope.source, rank_);
  add_field(line, "bytes", static_cast<std::int64_t>(send.data.bytes + send.padding), -1);
  add_flag(line, "synchronous", send.mode == kernel::SendMode::synchronous);
  add_flag(line, "buffered", send.mode == kernel::SendMode::buffered);
  for (const SendFlag& flag : send_flags)
    add_flag(line, flag.word, send.*flag.property);
  course_.note_work(rank_, line);
  start(request, std::move(line));
}

void Recorder::posted_receive(RequestId request, const kernel::Receive& receive) {
  entry(request) = {};
  if (is_remade_by_replay(receive.envelope)) return;
  if (receive.envelope.source == kernel::any_source) {
    course_.add(Influence::wildcards);
    entry(request).wildcard = {rank_, ++running().wildcards, running().lines};
  }
  if (!writer_.is_writing()) return;
  std::string line =
      fmt::format("recv{} bytes={}", pattern_fields(receive.envelope), receive.data.bytes);
  add_flag(line, "offloaded", receive.offloaded);
  start(request, std::move(line));
}

void Recorder::write_sender(RequestId request) {
  const std::optional<Wildcard> wildcard = std::exchange(entry(request).wildcard, {});
  if (!wildcard) return;
  const kernel::Request& receive = kernel_.request(request);
  const std::int32_t source = receive.cancelled ? kernel::any_source : receive.envelope.source;
  course_.note_anywhere(rank_, fmt::format("{} {}", wildcard->ordinal, source));
  if (entry(request).number == 0 || running().lines - wildcard->line > farthest_sender)
    define_sender(*wildcard, source);
  else if (source != kernel::any_source)
    append(fmt::format("matched request={} from={}", entry(request).number, source));
}

void Recorder::define_sender(const Wildcard& wildcard, std::int32_t source) {
  std::string line = fmt::format("sender rank={} wildcard={}", wildcard.rank, wildcard.ordinal);
  add_field(line, "from", source, kernel::any_source);
  writer_.define(line);
}

// The notes are those of an Announcer.
void Recorder::annotated(std::span<const char> note, Requests requests) {
  const std::string_view line(note.begin(), note.end());
  const std::string_view verb = line.substr(0, line.find(' '));
  const std::string_view rest = line.substr(std::min(verb.size() + 1, line.size()));
  if (verb == "access") course_.note_work(rank_, line);
  if (verb == "next") {
    announced_ = rest;
  } else if (verb == "define") {
    if (defined_.emplace(rest).second) writer_.define(rest);
  } else if (verb == "influence") {
    course_.add(static_cast<Influence>(std::stoi(std::string(rest))));
  } else if (verb == "serves") {
    windows_.insert(kernel::collective_context(std::stoul(std::string(rest))));
  } else if (verb == "join" || verb == "defer") {
    hand_over(verb, requests);
  } else if (verb == "resume") {
    running().resumed = entry(requests[0]).whole;
  } else if (verb == "free") {
    entry(requests[0]).is_buffered |= rest.find("buffer") != std::string_view::npos;
    if (const Number number = retire(requests[0]))
      write(fmt::format("free {}{}", number, line.substr(verb.size())));
  } else if (requests.empty()) {
    write_step_or_action(line);
  } else {
    start(requests[0], std::string(line));
  }
}

// The first of the requests takes over the others.
void Recorder::hand_over(std::string_view verb, Requests requests) {
  if (running().resumed != 0) {
    write_step_or_action("end");
    running().resumed = 0;
  } else {
    std::vector<std::int64_t> parts;
    for (const RequestId part : requests.subspan(1)) {
      if (entry(part).number != 0) parts.push_back(entry(part).number);
    }
    start(requests[0], fmt::format("{} parts={}", verb, write_list(parts)));
    entry(requests[0]).whole = entry(requests[0]).number;
  }
  for (Number part = 1; part < requests.size(); ++part) {
    entry(requests[part]).whole = entry(requests[0]).whole;
    entry(requests[part]).part = part;
    retire(requests[part]);
  }
}

std::string Recorder::name_in_poll(RequestId request) {
  const Entry& tested = entry(request);
  if (tested.number != 0) return fmt::format(" {}", tested.number);
  return tested.part == 0 ? "" : fmt::format(" {}/{}", tested.whole, tested.part);
}

void Recorder::opened(RequestId request) {
  entry(request) = {.is_collective = !announced_.empty()};
  if (announced_.empty()) return;
  ++running().running_collectives;
  course_.note_work(rank_, announced_);
  start(request, std::exchange(announced_, {}));
}

void Recorder::closed(RequestId request) {
  if (entry(request).is_collective) --running().running_collectives;
}

void Recorder::occupied_gpu(RequestId request) {
  entry(request) = {};
  obstacle_ = fmt::format("rank {} has used a GPU, which no trace can hold", rank_);
}

// A rank gives up a receive that is complete once a poll has shown that.
void Recorder::released(RequestId request) {
  write_sender(request);
  const Number number = retire(request);
  if (number == 0) return;
  const kernel::Request& state = kernel_.request(request);
  if (state.kind == kernel::RequestKind::receive && state.complete && !state.cancelled)
    write(fmt::format("await {}", number));
  write(fmt::format("free {}", number));
}

void Recorder::finished(Requests requests) {
  std::string numbers;
  for (const RequestId request : requests) {
    write_sender(request);
    if (const Number number = retire(request))
      fmt::format_to(std::back_inserter(numbers), " {}", number);
  }
  if (numbers.empty()) return;
  if (std::exchange(running().awaits_any, false)) write("await" + numbers);
  write("wait" + numbers);
}

void Recorder::cancelled(RequestId request) {
  if (entry(request).is_buffered)
    obstacle_ =
        fmt::format("rank {} has cancelled a buffered send, which no trace can hold", rank_);
  if (const Number number = entry(request).number) write(fmt::format("cancel {}", number));
}

void Recorder::polled(const kernel::PollTarget& target, bool found) {
  if (target.blocking && !found) return;
  if (!target.blocking) course_.add(Influence::polls);
  if (target.kind == kernel::Poll::probe) {
    if (target.pattern.source == kernel::any_source) course_.add(Influence::wildcards);
    return write((found ? "probe" : "failed_probe") + pattern_fields(target.pattern));
  }
  std::string line = target.kind == kernel::Poll::test ? "test" : "testany";
  for (const RequestId request : target.requests) {
    if (!found)
      line += name_in_poll(request);
    else if (kernel_.request(request).complete)
      return write(line + name_in_poll(request));
  }
  write("failed_" + line);
}

void Recorder::controlled(int level, std::string_view name) {
  write(fmt::format("pcontrol {} \"{}\"", level, name));
}

void Recorder::reads_clock() {
  if (!running().is_in_call || running().is_in_wtime) course_.count_clock_reading(rank_);
  write("clock");
}

// A sleep of unknown length lasts until another rank gives up a lock.
void Recorder::sleeps() {
  if (!knows_length_of_sleep_) course_.add(Influence::shared_files);
}

void Recorder::slept(sim::Time duration) {
  knows_length_of_sleep_ = true;
  write(fmt::format("sleep {}", sim::to_seconds(std::max<sim::Time>(duration, 0))));
}

void Recorder::computes(const kernel::Work& work) {
  const auto* const verb = std::ranges::find(work_verbs, work.unit, &WorkVerb::unit);
  if (verb != work_verbs.end()) return write(fmt::format("{} {}", verb->word, work.amount));
  ++running().lines;
  writer_.add_burst(rank_, {work.amount, work.memory_seconds, work.memory_bytes});
}

}  // namespace tutti::trace

#include "frontends/record/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <map>
#include <numeric>
#include <queue>
#include <utility>

namespace tutti::record {
namespace {

// A reader holds the lines between a wildcard and its sender in memory.
constexpr std::uint64_t farthest_start = 64;

// An operation and its request in the trace.
struct Started {
  Operation operation;
  std::int64_t number = 0;  // 0 while it is not active there
  std::uint64_t ordinal = 0;
  std::int64_t wildcard = 0;
  int unready = 0;  // partitions
  bool is_cancelling = false;
};

// One of the program's.
struct Request {
  std::vector<Started> parts;
  bool is_persistent = false;
};

struct Ledger {
  // Libraries give one handle to all sends that are complete at once. The oldest is meant.
  std::multimap<std::uintptr_t, Request> requests;
  std::multimap<std::uintptr_t, Request> messages;

  // Low numbers are used again, so that lines repeat.
  std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> free_numbers;
  std::int64_t numbers = 0;
  std::uint64_t starts = 0;
  std::int64_t wildcards = 0;

  auto find(Handle handle) {
    const auto oldest = requests.lower_bound(handle.bits());
    return oldest != requests.end() && oldest->first == handle.bits() ? oldest : requests.end();
  }
};

Ledger& ledger = *new Ledger;

std::int64_t retire(Started& started) {
  ledger.free_numbers.push(started.number);
  return std::exchange(started.number, 0);
}

void start(Started& started) {
  const Operation& operation = started.operation;
  if (operation.line.empty()) return;
  const bool reuses = !ledger.free_numbers.empty();
  started.number = reuses ? ledger.free_numbers.top() : ++ledger.numbers;
  if (reuses) ledger.free_numbers.pop();
  started.ordinal = ++ledger.starts;
  started.wildcard = operation.wildcard_peers > 0 ? ++ledger.wildcards : 0;
  started.is_cancelling = false;
  add_packing(operation.before);
  recorder->add(fmt::format("{} request={}", operation.line, started.number));
  if (operation.is_buffered) recorder->add(fmt::format("free {} sending", retire(started)));
}

// The call has failed, and its lines have been taken back.
void undo(Request& request) {
  for (Started& started : request.parts) {
    if (started.wildcard == ledger.wildcards && started.wildcard > 0) --ledger.wildcards;
    if (started.number != 0) retire(started);
  }
}

bool was_cancelled(Statuses status) {
  int flag = 0;
  real.MPI_Test_cancelled(status, &flag);
  return flag != 0;
}

void add_sender(const Started& started, int source) {
  if (source < 0 || source >= started.operation.wildcard_peers) return;
  if (ledger.starts - started.ordinal <= farthest_start)
    return recorder->add(fmt::format("matched request={} from={}", started.number, source));
  recorder->define(fmt::format("sender rank={} wildcard={} from={}", recorder->rank(),
                               started.wildcard, source));
}

// The lines that end some requests in one call.
class Wait {
 public:
  void add(Request& request, Statuses status) {
    for (Started& started : request.parts) {
      if (started.number == 0) continue;
      const bool is_cancelled = started.is_cancelling && was_cancelled(status);
      if (is_cancelled) recorder->add(fmt::format("cancel {}", started.number));
      if (started.wildcard > 0 && !is_cancelled) add_sender(started, status.source());
      kernel::Packing packing = started.operation.after;
      if (started.operation.received && !is_cancelled) {
        long bytes = 0;
        real.MPI_Get_elements_x(status, real.MPI_BYTE, &bytes);
        packing = started.operation.received->packing(bytes);
      }
      unpacked_ = {unpacked_.bytes + packing.bytes, unpacked_.runs + packing.runs};
      fmt::format_to(std::back_inserter(numbers_), " {}", retire(started));
    }
  }

  void write() const {
    if (!numbers_.empty()) recorder->add("wait" + numbers_);
    add_packing(unpacked_);
  }

 private:
  std::string numbers_;
  kernel::Packing unpacked_;
};

void wait_for(Request& request, Statuses status) {
  Wait wait;
  wait.add(request, status);
  wait.write();
}

// The places of the requests that are complete, in the order of their statuses.
std::vector<int> completed(int count, Completion how) {
  if (how.flag && !*how.flag) return {};
  if (how.index)
    return *how.index == real.MPI_UNDEFINED ? std::vector<int>() : std::vector{*how.index};
  if (how.count) return {how.indices, how.indices + std::clamp(*how.count, 0, count)};
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace

StatusRoom::StatusRoom(Statuses* statuses, int count) {
  if (!statuses || *statuses != real.MPI_STATUS_IGNORE) return;
  if (count > 1) many_.resize(count);
  *statuses = count > 1 ? many_.data() : &one_;
}

int perform(Call& call, std::span<Operation> operations, Form form, Handles request,
            Statuses* status) {
  Request made{.is_persistent = form == Form::persistent};
  for (Operation& operation : operations)
    made.parts.push_back({std::move(operation)});
  const StatusRoom room(status);
  const int result = call.run_after([&] {
    if (!made.is_persistent) std::ranges::for_each(made.parts, start);
  });
  if (!has_effect(result))
    undo(made);
  else if (form == Form::blocking)
    wait_for(made, status ? *status : Statuses());
  else
    ledger.requests.emplace(request[0].bits(), std::move(made));
  return result;
}

void start_and_wait(std::string line) {
  Request request{{{{std::move(line)}}}};
  start(request.parts[0]);
  wait_for(request, {});
}

int complete(Call& call, int count, Handles requests, Statuses& statuses, Completion how) {
  boost::container::small_vector<Handle, 16> before(requests.data() ? std::max(count, 0) : 0);
  std::uint64_t target = 0;
  for (std::size_t at = 0; at < before.size(); ++at) {
    before[at] = requests[at];
    target += before[at].bits();
  }
  const StatusRoom room(&statuses, how.index ? 1 : count);
  if (!how.polls) call.begin();
  const int result = call.run();
  int kind = result;
  if (result != real.MPI_SUCCESS) real.MPI_Error_class(result, &kind);
  const bool is_told = has_effect(result) || kind == real.MPI_ERR_IN_STATUS;

  std::vector<int> done =
      is_told ? completed(static_cast<int>(before.size()), how) : std::vector<int>();
  const auto is_done = [&](std::size_t at) {
    return before[done[at]] != real.MPI_REQUEST_NULL &&
           (kind != real.MPI_ERR_IN_STATUS || statuses[at].error() != real.MPI_ERR_PENDING);
  };
  bool has_found = false;
  for (std::size_t at = 0; at < done.size(); ++at)
    has_found = has_found || is_done(at);
  if (how.polls) call.end_poll(target, has_found);

  Wait wait;
  bool knows_one = false;
  for (std::size_t at = 0; at < done.size(); ++at) {
    const auto request = is_done(at) ? ledger.find(before[done[at]]) : ledger.requests.end();
    if (request == ledger.requests.end()) continue;
    knows_one = true;
    for (const Started& started : request->second.parts) {
      if (how.keeps && started.number != 0 && !started.is_cancelling)
        recorder->add(fmt::format("await {}", started.number));
    }
    if (how.keeps) continue;
    wait.add(request->second, statuses[at]);
    if (!request->second.is_persistent) ledger.requests.erase(request);
  }
  wait.write();
  // Those of files and windows, and the program's own.
  if (has_found && !knows_one) call.add_duration();
  return result;
}

int start_requests(Call& call, int count, Handles requests) {
  const int result = call.run_after([] {});
  for (int at = 0; result == real.MPI_SUCCESS && at < count; ++at) {
    const auto request = ledger.find(requests[at]);
    if (request == ledger.requests.end()) continue;
    for (Started& started : request->second.parts) {
      started.unready = started.operation.partitions;
      if (started.unready == 0) start(started);
    }
  }
  return result;
}

int mark_ready(Call& call, Handle request, int partitions) {
  const int result = call.run_after([] {});
  const auto known = ledger.find(request);
  if (result != real.MPI_SUCCESS || known == ledger.requests.end()) return result;
  for (Started& started : known->second.parts) {
    if (started.unready > 0 && (started.unready -= partitions) == 0) start(started);
  }
  return result;
}

// Only a cancellation that succeeds is recorded. That of a receive is known at once, and a replay
// must not leave the receive open for longer, where it could take the message of another.
int cancel(Call& call, Handles request) {
  const int result = call.run_after([] {});
  const auto known = result == real.MPI_SUCCESS ? ledger.find(request[0]) : ledger.requests.end();
  if (known == ledger.requests.end()) return result;
  pmpi::Status status;
  int is_complete = 0;
  real.MPI_Request_get_status(request[0], &is_complete, &status);
  for (Started& started : known->second.parts)
    started.is_cancelling = true;
  if (is_complete && was_cancelled(&status)) wait_for(known->second, &status);
  return result;
}

int free_request(Call& call, Handles request) {
  const auto known = request.data() ? ledger.find(request[0]) : ledger.requests.end();
  call.begin();
  if (known == ledger.requests.end()) return call.run();
  for (Started& started : known->second.parts) {
    if (started.number != 0) recorder->add(fmt::format("free {}", retire(started)));
  }
  ledger.requests.erase(known);
  return call.run();
}

void keep_message(Handle message, Operation receive) {
  start(ledger.messages.emplace(message.bits(), Request{{{std::move(receive)}}})->second.parts[0]);
}

int receive_message(Call& call, Handle type, Handles message, Handles request) {
  auto kept = ledger.messages.extract(message.data() ? message[0].bits() : 0);
  if (!kept) return call.run_opaque();
  const int result = call.run_after([] {});
  Operation& receive = kept.mapped().parts[0].operation;
  receive.after = datatype_of(type).packing(static_cast<std::int64_t>(receive.after.bytes));
  if (request.data() && result == real.MPI_SUCCESS)
    ledger.requests.emplace(request[0].bits(), std::move(kept.mapped()));
  else
    wait_for(kept.mapped(), {});
  return result;
}

}  // namespace tutti::record

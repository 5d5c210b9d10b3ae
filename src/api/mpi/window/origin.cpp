#include "api/mpi/window/origin.hpp"

#include <utility>

#include "api/mpi/announcer.hpp"
#include "api/mpi/window/flat_pattern.hpp"

namespace tutti::mpi {
namespace {

trace::action::AccessPackings packings_of(const RemoteCall& call) {
  const Command& command = call.command;
  if (command.kind != Command::Kind::access) return {call.of_operand, call.of_result};
  const RebuiltPattern at_target(command.pattern, call.pattern_words);
  return {call.of_operand, call.of_result, packing_of(at_target.pattern(), command.fetched_bytes),
          packing_of(at_target.pattern(), command.sent_bytes)};
}

}  // namespace

std::optional<kernel::RequestId> Origin::issue(RemoteCall call, bool tracked) {
  wait(commands_.until_room(call.target));
  const std::vector<std::int64_t>& words = call.pattern_words;
  const std::optional<kernel::RequestId> tracker = commands_.issue(
      {call.target, call.command, WindowChannel::region_of(&call.command),
       WindowChannel::region_of(words.data(), std::ssize(words)), call.of_operand, call.of_result},
      {std::move(call.operand), std::move(call.result)}, tracked);
  if (trace::Announcer* const announcer = announcer_of(comm_))
    announcer->access(comm_.context(), call.target, call.command, packings_of(call), tracker);
  return tracker;
}

void Origin::wait(std::optional<kernel::RequestId> request) {
  if (request) comm_.process().port().finish({&*request, 1}, {});
}

void Origin::flush(int target, bool local) {
  if (trace::Announcer* const announcer = announcer_of(comm_))
    announcer->flush(comm_.context(), target, local);
  wait(commands_.until_flushed(target, local));
}

// Other threads may begin more accesses during the wait.
void Origin::flush_and_give_back(int target, bool local) {
  const std::uint64_t first_later = buffers_.next_number();
  flush(target, local);
  buffers_.give_back_before(first_later, target);
}

}  // namespace tutti::mpi

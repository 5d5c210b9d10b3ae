#include "api/mpi/window/target.hpp"

#include <utility>

#include "api/mpi/announcer.hpp"
#include "api/mpi/error.hpp"
#include "api/mpi/window/effect.hpp"

namespace tutti::mpi {
namespace {

std::string explain_refusal(const Command& command, int target, Flavor flavor) {
  const std::int64_t span = command.upper - command.lower;
  if (flavor == Flavor::dynamic) {
    return fmt::format("an access spans {} bytes at {:#x}, which rank {} has not attached", span,
                       static_cast<kernel::Address>(command.displacement) + command.lower, target);
  }
  return fmt::format(
      "an access spans {} bytes at displacement {}{}, but the window of rank {} has {} bytes, in "
      "units of {}",
      span, command.displacement, command.lower ? fmt::format(" {:+} bytes", command.lower) : "",
      target, command.window_bytes, command.window_unit);
}

}  // namespace

Target::Target(Communicator& comm, const ExposedMemory& memory)
    : WindowTarget(channel_of_window(comm)),
      comm_(comm),
      locator_(comm.process().job().executor().locator()),
      memory_(memory) {
  if (is_strict(comm)) races_ = std::make_unique<Races>(comm.process(), memory);
  if (trace::Announcer* const announcer = announcer_of(comm))
    announcer->window(membership_in(comm, comm));
  start();
}

void Target::stop() {
  if (trace::Announcer* const announcer = announcer_of(comm_))
    announcer->close_window(comm_.context());
  const kernel::RequestId stopped = begin_stop();
  channel().port().finish({&stopped, 1}, {});
}

void Target::report_refusal() {
  if (!refusal_.empty()) fail(ErrorClass::rma_range, "{}", std::exchange(refusal_, {}));
}

bool Target::admit(Command& command, int origin) {
  if (command.kind != Command::Kind::refusal) return true;
  if (refusal_.empty()) refusal_ = explain_refusal(command, origin, memory_.flavor());
  return false;
}

void Target::carry_out(const Command& command, int origin) {
  if (command.is_completion()) {
    races_->complete(command, origin);
    return channel().send(origin, WindowChannel::Topic::reply);
  }
  if (const std::optional<kernel::Address> address = memory_.find(command)) {
    return mpi::carry_out(command, origin, *address, channel(), locator_, races());
  }

  Command refusal = command;
  refusal.kind = Command::Kind::refusal;
  refusal.window_bytes = memory_.segment().bytes;
  refusal.window_unit = memory_.segment().unit;
  channel().hand_over(origin, WindowChannel::Topic::command, WindowChannel::region_of(&refusal));
  pass_over(command, origin, channel());
}

}  // namespace tutti::mpi

#include "drivers/replay/window.hpp"

namespace tutti::drivers {

using exec::WindowChannel;

ReplayedWindow::ReplayedWindow(kernel::Port& port, const trace::action::OpenWindow& opening,
                               const exec::Members& members, CommandPost& post)
    : WindowTarget({port, opening.context, members, opening.member}),
      context_(opening.context),
      me_(opening.member),
      size_(static_cast<int>(opening.group->size())),
      post_(post),
      origin_(channel()) {
  start();
}

ReplayedWindow::Request ReplayedWindow::issue(const trace::action::Access& access) {
  ReplayedCommand command{access.command, access.packings};
  command.asked_at = date_of_locks_;
  post_.emplace(std::tuple(context_, access.target, me_), command);
  return origin_.issue({.target = access.target,
                        .command = command,
                        .of_operand = access.packings->operand,
                        .of_result = access.packings->result},
                       {command.sent_bytes, command.fetched_bytes}, access.name.has_value());
}

bool ReplayedWindow::admit(ReplayedCommand& command, int origin) {
  const auto [oldest, end] = post_.equal_range({context_, me_, origin});
  if (oldest == end) return false;
  command = std::move(post_.extract(oldest).mapped());
  return true;
}

void ReplayedWindow::carry_out(const ReplayedCommand& command, int origin) {
  const auto charge = [this](kernel::Packing packing) {
    if (packing.bytes > 0) channel().port().charge(packing.handling());
  };
  charge(command.packings->gathered);
  channel().send(origin, WindowChannel::Topic::reply,
                 WindowChannel::ballast(command.fetched_bytes));
  if (command.operand_follows())
    channel().take(origin, WindowChannel::Topic::operand,
                   WindowChannel::ballast(command.sent_bytes));
  charge(command.packings->scattered);
}

}  // namespace tutti::drivers

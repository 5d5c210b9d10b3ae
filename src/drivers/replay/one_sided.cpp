// A TraceDriver's one-sided actions.

#include "base/input_error.hpp"
#include "drivers/replay/trace_driver.hpp"

namespace tutti::drivers {

ReplayedWindow& TraceDriver::window(kernel::ContextId context, int target) {
  const auto found = windows_.find({rank(), context});
  if (found == windows_.end())
    throw InputError("{}: rank {} has no window on comm={}", trace_.place(rank()), rank(), context);
  if (target >= found->second->size())
    throw InputError("{}: the window has no member {}", trace_.place(rank()), target);
  return *found->second;
}

bool TraceDriver::perform(const trace::action::OpenWindow& action) {
  std::unique_ptr<ReplayedWindow>& opened = windows_[{rank(), action.context}];
  if (opened)
    throw InputError("{}: comm={} has a window already", trace_.place(rank()), action.context);
  opened = std::make_unique<ReplayedWindow>(port(), action, placed(*action.group), commands_);
  return true;
}

bool TraceDriver::perform(const trace::action::CloseWindow& action) {
  ReplayedWindow& closing = window(action.context);
  if (!finish_one([&] { return closing.begin_stop(); })) return false;
  if (closing.has_work())
    throw InputError("{}: the window is closed during an access", trace_.place(rank()));
  windows_.erase({rank(), action.context});
  return true;
}

bool TraceDriver::perform(const trace::action::DateLocks& action) {
  window(action.context).date_locks(player().last_reading);
  return true;
}

bool TraceDriver::perform(const trace::action::Access& action) {
  ReplayedWindow& own = window(action.context, action.target);
  if (!finish_one([&] { return own.until_room(action.target); })) return false;
  if (const auto tracker = own.issue(action))
    player().requests.emplace(*action.name, Pending{*tracker});
  return true;
}

bool TraceDriver::perform(const trace::action::Flush& action) {
  ReplayedWindow& own = window(action.context, action.target);
  return finish_one([&] { return own.until_flushed(action.target, action.local); });
}

}  // namespace tutti::drivers

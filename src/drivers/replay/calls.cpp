#include "drivers/replay/calls.hpp"

#include <array>

#include "coll/registry/collectives.hpp"

namespace tutti::drivers {
namespace {

// In the order of trace::Action. The collectives are numbered after these.
constexpr std::array<std::string_view, std::variant_size_v<trace::Action>> action_names = {
    "", "", "", "send", "recv", "collective", "wait", "waitall", "test", "probe", "cancel", "free"};

std::optional<trace::Name> request_started_by(const trace::Action& action) {
  if (const auto* send = std::get_if<trace::action::Send>(&action)) return send->name;
  if (const auto* receive = std::get_if<trace::action::Receive>(&action)) return receive->name;
  if (const auto* call = std::get_if<trace::action::Collective>(&action)) return call->name;
  return std::nullopt;
}

}  // namespace

std::optional<kernel::CallSite> call_for(const trace::Action& action) {
  std::size_t function = action.index();
  if (action_names[function].empty()) return std::nullopt;
  if (const auto* call = std::get_if<trace::action::Collective>(&action))
    function = action_names.size() + static_cast<std::size_t>(call->details->call.collective);
  return kernel::CallSite{static_cast<std::uint32_t>(function)};
}

std::string name_of_call(std::uint32_t function) {
  if (function < action_names.size()) return std::string(action_names[function]);
  return std::string(name_of(static_cast<coll::Collective>(function - action_names.size())));
}

bool completes(const trace::Action& action, const trace::Action& before) {
  const auto* wait = std::get_if<trace::action::Wait>(&action);
  return wait && wait->names.size() == 1 && wait->names.front() == request_started_by(before);
}

}  // namespace tutti::drivers

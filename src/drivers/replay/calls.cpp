#include "drivers/replay/calls.hpp"

#include <array>
#include <map>

#include "coll/registry/collectives.hpp"

namespace tutti::drivers {
namespace {

struct NamedAction {
  std::string_view name;
  bool (*is)(const trace::Action& action);
};

template <class... Kinds>
constexpr NamedAction named(std::string_view name) {
  return {name, [](const trace::Action& any) { return (holds_alternative<Kinds>(any) || ...); }};
}

// The collectives are numbered after these.
constexpr std::array named_actions{
    named<trace::action::Send>("send"),
    named<trace::action::Receive>("recv"),
    named<trace::action::Wait, trace::action::Await, trace::action::Drain>("wait"),
    named<trace::action::WaitForAll>("waitall"),
    named<trace::action::Test>("test"),
    named<trace::action::Probe>("probe"),
    named<trace::action::Cancel>("cancel"),
    named<trace::action::Free>("free"),
    named<trace::action::Access>("access"),
    named<trace::action::Flush, trace::action::CloseWindow>("flush"),
};

}  // namespace

Calls::Calls(const std::vector<trace::Site>& sites) : sites_(sites) {
  if (has_sites()) {
    std::map<std::string_view, std::uint32_t> numbers;
    for (const trace::Site& site : sites) {
      const auto [entry, is_new] = numbers.try_emplace(site.function, functions_.size());
      if (is_new) functions_.push_back(site.function);
      function_of_site_.push_back(entry->second);
    }
    return;
  }
  functions_.emplace_back();
  for (const NamedAction& each : named_actions)
    functions_.emplace_back(each.name);
  for (const coll::Collective collective : coll::all_collectives())
    functions_.emplace_back(name_of(collective));
}

bool Calls::ends_call(const trace::Action& action, std::optional<trace::Name> started) const {
  if (holds_alternative<trace::action::Matched>(action)) return false;
  if (has_sites()) {
    const auto* const work = std::get_if<trace::action::Compute>(&action);
    return work ? work->measured : holds_alternative<trace::action::Enter>(action);
  }
  const auto* const wait = std::get_if<trace::action::Wait>(&action);
  return !wait || wait->names.size() != 1 || wait->names.front() != started;
}

std::optional<kernel::CallSite> Calls::call_for(const trace::Action& action) const {
  if (has_sites()) {
    const auto* const entry = std::get_if<trace::action::Enter>(&action);
    if (!entry || entry->site == trace::outside_mpi) return std::nullopt;
    return kernel::CallSite{function_of_site_[entry->site], entry->site};
  }
  if (const auto* call = std::get_if<trace::action::Collective>(&action)) {
    const auto index = static_cast<std::uint32_t>(call->details->call.collective);
    return kernel::CallSite{1 + static_cast<std::uint32_t>(named_actions.size()) + index};
  }
  for (std::uint32_t index = 0; index < named_actions.size(); ++index) {
    if (named_actions[index].is(action)) return kernel::CallSite{1 + index};
  }
  return std::nullopt;
}

std::optional<trace::Name> request_started_by(const trace::Action& action) {
  if (const auto* send = std::get_if<trace::action::Send>(&action)) return send->name;
  if (const auto* receive = std::get_if<trace::action::Receive>(&action)) return receive->name;
  if (const auto* call = std::get_if<trace::action::Collective>(&action)) return call->name;
  if (const auto* matched = std::get_if<trace::action::Matched>(&action)) return matched->name;
  return std::nullopt;
}

}  // namespace tutti::drivers

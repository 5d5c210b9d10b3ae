#pragma once

#include <optional>
#include <string>
#include <vector>

#include "observe/traces/replayable/action.hpp"

namespace tutti::drivers {

// A trace's actions as the calls that a report or a trace with dates shows. Where a trace has no
// sites, each action is a call that is named after it.
class Calls {
 public:
  // They must outlive this.
  explicit Calls(const std::vector<trace::Site>& sites);

  // Whether the action ends the call that its rank is in. `started` is the request that the one
  // before has started, since a wait for just that belongs to the same call.
  bool ends_call(const trace::Action& action, std::optional<trace::Name> started) const;

  // The call that begins with such an action; nothing for what a rank does outside MPI.
  std::optional<kernel::CallSite> call_for(const trace::Action& action) const;

  std::string function(std::uint32_t number) const { return functions_[number]; }
  std::string place(kernel::Address address) const { return sites_[address].place; }

 private:
  bool has_sites() const { return sites_.size() > 1; }

  const std::vector<trace::Site>& sites_;
  std::vector<std::string> functions_;
  std::vector<std::uint32_t> function_of_site_;
};

std::optional<trace::Name> request_started_by(const trace::Action& action);

}  // namespace tutti::drivers

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/output.hpp"
#include "observe/pages/origin.hpp"
#include "observe/profile/profile.hpp"
#include "observe/summary.hpp"
#include "observe/traces/replayable/recorded.hpp"
#include "scenario/scenario.hpp"

namespace tutti::report {

// For the launcher, which is about to become the program of these words.
void keep_typed_command(scenario::Options& options, const std::vector<std::string>& program);

// The page of --report. It is made before the program starts, which may change its own arguments
// and its directory. Both steps throw InputError.
class RunPage {
 public:
  explicit RunPage(const scenario::Scenario& scenario);

  void write(const observe::Summary& summary, std::string_view explanation,
             const observe::Profile& profile, const trace::Recorded& trace = {}) const;

 private:
  OutputFile file_;
  const scenario::Scenario& scenario_;
  std::vector<std::string> command_;
  pages::Origin origin_;
  mutable coll::Chooser chooser_;
};

}  // namespace tutti::report

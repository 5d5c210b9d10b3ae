#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "observe/profile/profile.hpp"
#include "observe/summary.hpp"
#include "pages/origin.hpp"
#include "runtime/cluster.hpp"
#include "support/output.hpp"
#include "trace/recorded.hpp"

namespace tutti::runtime {

// For the launcher, which is about to become the program of these words.
void keep_typed_command(RunOptions& options, const std::vector<std::string>& program);

// The page of --report. It is made before the program starts, which may change its own arguments
// and its directory. Both steps throw InputError.
class RunPage {
 public:
  RunPage(const std::string& path, const RunOptions& options, const Cluster& cluster);

  void write(const observe::Summary& summary, std::string_view explanation,
             const observe::Profile& profile, const trace::Recorded& trace = {}) const;

 private:
  OutputFile file_;
  const RunOptions& options_;
  const Cluster& cluster_;
  std::vector<std::string> command_;
  pages::Origin origin_;
  mutable coll::Chooser chooser_;
};

}  // namespace tutti::runtime

#include "frontends/library/tutti.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/child_process.hpp"
#include "base/code/loaded_code.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "frontends/loader/load.hpp"
#include "os/processes/file.hpp"
#include "scenario/option_table.hpp"
#include "tools/collective_time.hpp"
#include "tools/points/results.hpp"
#include "tools/replay.hpp"

namespace tutti {
namespace {

// `simulate` gives the status, and writes the summary where its options say.
Prediction predict(Options options, auto simulate) {
  const os::File memory = os::File::in_memory(0);
  const std::string wanted = options.json;
  options.json = fmt::format("/dev/fd/{}", memory.descriptor());
  const int status = simulate(options, memory.descriptor());
  const std::string summary = tools::contents_of(memory.path());
  if (summary.empty()) throw InputError("the run has ended with status {}, and no summary", status);
  if (!wanted.empty()) OutputFile(wanted).write(summary);
  const auto fields = nlohmann::json::parse(summary);
  return {fields["ending"],   status,          fields["simulated_s"],
          fields["messages"], fields["bytes"], summary};
}

std::string tutti_command() {
  const std::filesystem::path library =
      code_holding(reinterpret_cast<std::uint64_t>(&tutti_command))->path();
  return library.parent_path().parent_path() / "bin" / "tutti";
}

}  // namespace

struct Scenario::Resolved : scenario::Scenario {};

Scenario::Scenario(const Options& options) {
  check(options);
  resolved_ = std::make_shared<const Resolved>(Resolved{loader::load(options)});
}

double Scenario::time_collective(const std::string& collective, std::int64_t bytes,
                                 const std::string& algorithm) const {
  if (bytes < 0 || bytes > tools::largest_trial)
    throw InputError("a block has from 0 to {} bytes, not {}", tools::largest_trial, bytes);
  coll::Chooser chooser = resolved_->new_chooser();
  const tools::Timing timing = tools::time_collective(
      *resolved_, chooser, {coll::parse_collective(collective), algorithm, bytes});
  if (!timing.time) throw InputError("{}: {}", collective, timing.note);
  return sim::to_seconds(*timing.time);
}

Prediction Scenario::replay(const std::string& trace) const {
  return predict(resolved_->options, [&](const Options& options, int /*summary*/) {
    return tools::replay(trace, options);
  });
}

Prediction Scenario::run(const std::vector<std::string>& command) const {
  return predict(resolved_->options, [&](const Options& options, int summary) {
    using enum scenario::Group;
    std::vector<std::string> words = to_words(options, {cluster, library, scenario::Group::run});
    words.insert(words.begin(), {tutti_command(), "run"});
    words.insert(words.end(), command.begin(), command.end());
    return wait_for(spawn({words}, {{summary, summary}}));
  });
}

}  // namespace tutti

#include "frontends/cli/repeat.hpp"

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <optional>

#include "base/child_process.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "frontends/cli/launch.hpp"
#include "frontends/cli/repeated_input.hpp"
#include "frontends/loader/load.hpp"
#include "observe/spread.hpp"
#include "os/processes/file.hpp"
#include "report/report.hpp"
#include "tools/points/held_signals.hpp"
#include "tools/points/inputs.hpp"
#include "tools/points/results.hpp"

namespace tutti::cli {
namespace {

// None if the model has no seed: then only measured computation varies.
std::optional<std::uint64_t> first_seed(const scenario::Options& options) {
  for (const auto& [key, value] : loader::load_without_ranks(options).model.parameters) {
    if (key == "seed") return parse_whole_number(value);
  }
  return std::nullopt;
}

struct Repetition {
  int status = 0;
  std::string summary;
};

// A signal that stops this process stops the run first.
int wait_or_stop(pid_t child, const tools::HeldSignals& signals) {
  do {
    if (const std::optional<int> status = status_if_ended(child)) return *status;
  } while (signals.wait(std::chrono::seconds(1)) == 0);
  kill(child, SIGTERM);
  return wait_for(child);
}

// The summary comes back in memory, so that no file is left whatever happens.
Repetition run_once(scenario::Options options, const std::vector<std::string>& command,
                    const overlay::Overlay& overlay, int input, const tools::HeldSignals& signals) {
  const os::File summary = os::File::in_memory(0);
  const pid_t child = fork_bound_child(SIGTERM);
  if (child == 0) {
    signals.release();
    dup2(input, STDIN_FILENO);
    overlay.enter();
    options.json = fmt::format("/dev/fd/{}", dup(summary.descriptor()));
    try {
      launch(options, command);
    } catch (const InputError& error) {
      _exit(report::report_refusal(error.what()));
    }
  }
  const int status = wait_or_stop(child, signals);
  return {status, tools::contents_of(summary.path())};
}

// Gives the first run to fail, or else all runs' summary.
Repetition run_all(const overlay::Overlay& overlay, int runs, scenario::Options options,
                   const std::vector<std::string>& command, const tools::HeldSignals& signals) {
  const std::optional<std::uint64_t> seed = first_seed(options);
  RepeatedInput input;
  std::vector<std::string> summaries;
  for (int index = 0; index < runs; ++index) {
    if (seed) options.set.push_back(fmt::format("model.seed={}", *seed + index));
    if (index > 0) overlay.start_again();
    Repetition run = run_once(options, command, overlay, input.rewind(), signals);
    if (run.status != 0 || run.summary.empty()) return run;
    summaries.push_back(run.summary);
    if (seed) options.set.pop_back();
    options.quiet = true;
    options.trace.clear();
    options.report.clear();
  }
  const observe::Spread spread = observe::spread_of(summaries);
  write_error(spread.text);
  return {0, spread.json};
}

// Beside the files that the runs will write, if it can be.
std::filesystem::path new_scratch_folder() {
  for (const char* parent : {".", P_tmpdir}) {
    std::string folder = fmt::format("{}/.tutti-XXXXXX", parent);
    if (mkdtemp(folder.data()) != nullptr) return std::filesystem::canonical(folder);
  }
  throw InputError("--repeat: cannot make a folder for the runs' files: {}", std::strerror(errno));
}

std::optional<OutputFile> summary_file(const scenario::Options& options) {
  return options.json.empty() ? std::nullopt : std::optional(OutputFile(options.json));
}

}  // namespace

int repeat(int runs, const scenario::Options& options, const std::vector<std::string>& command) {
  // Whatever is refused must be so before there is a folder.
  programs_of(command);
  tools::files_behind(options);
  const std::optional<OutputFile> json = summary_file(options);

  const tools::HeldSignals signals;
  const std::filesystem::path folder = new_scratch_folder();
  const overlay::Overlay overlay(folder, {folder});
  const Repetition all = run_all(overlay, runs, options, command, signals);
  for (const std::string& path : overlay.finish())
    overlay::deliver(folder, path);
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  if (json && !all.summary.empty()) json->write(all.summary);
  return all.status;
}

int repeat_under(const overlay::Overlay& overlay, int runs, const scenario::Options& options,
                 const std::vector<std::string>& command) {
  const tools::HeldSignals signals;
  const Repetition all = run_all(overlay, runs, options, command, signals);
  if (!all.summary.empty()) OutputFile(options.json).write(all.summary);
  return all.status;
}

}  // namespace tutti::cli

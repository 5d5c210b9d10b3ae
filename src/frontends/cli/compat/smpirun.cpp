#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/child_process.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "frontends/cli/compat/launchers.hpp"
#include "frontends/cli/launch.hpp"
#include "tools/replay.hpp"

namespace tutti::cli {
namespace {

// Build scripts look for the first words.
constexpr const char* smpirun_version =
    "SimGrid version 3.32, as Tutti " TUTTI_VERSION " stands in for it\n";

constexpr const char* smpirun_help = R"(Usage: smpirun [OPTIONS] PROGRAM [ARGS...]
Runs an MPI program under Tutti, with the options of SimGrid's smpirun.

  -np N, -n N           The number of ranks [one for each hostfile entry, or each host]
  -platform FILE        The platform [$TUTTI_PLATFORM, or a built-in cluster]
  -hostfile FILE        The hosts that ranks take in turn; also -machinefile
  --cfg=KEY:VALUE       One of SMPI's settings, also among the program's arguments
  --log=SPEC            A root threshold of warning or above leaves the summary out
  -map                  Lists the host of each rank
  -replay FILE          Replays a trace of SMPI's or Tutti's, and needs no program
  -trace                Records a Paje trace [smpi_simgrid.trace]
  -trace-ti             Records a trace to replay [smpi_simgrid.txt]
  -trace-file FILE      Where to record it
  -wrapper COMMAND      Runs the whole simulation under a tool; also -gdb, -lldb and -vgdb

$TUTTI_OPTIONS may hold any options of 'tutti run'.
)";

class Smpirun {
 public:
  explicit Smpirun(Arguments arguments) : arguments_(std::move(arguments)) {
    options_.ranks = 0;
    options_.as_smpirun = true;
    if (const char* const way = std::getenv("SMPI_PRIVATIZATION"); way && *way != '\0')
      set("smpi/privatization", way);
  }

  int run() {
    if (!arguments_.read_flags([this] { read_flag(); })) return 0;
    const std::vector<std::string> command = read_command();
    if (!trace_format_.empty()) ask_for_trace();
    if (options_.platform.empty() && !link_flag_.empty())
      note_no_effect(link_flag_, "describe the links in a platform file");
    apply_environment(options_);
    if (!replayed_.empty()) return tools::replay(replayed_, options_);

    if (command.empty()) throw InputError("no program to run; see 'smpirun -help'");
    launch(options_, command);
  }

 private:
  bool take(std::string_view flags) { return arguments_.take_flag(flags); }

  void set(std::string_view key, std::string_view value) {
    options_.cfg.push_back(fmt::format("{}:{}", key, value));
  }

  static void note_no_effect(std::string_view flag, std::string_view reason) {
    write_error(fmt::format("tutti: {} has no effect here; {}\n", flag, reason));
  }

  void read_flag() {
    if (take("np n")) {
      options_.ranks = arguments_.take_count();
    } else if (take("platform")) {
      options_.platform = arguments_.take_value();
    } else if (take("hostfile machinefile")) {
      options_.hostfile = arguments_.take_value();
    } else if (take("cfg")) {
      options_.cfg.push_back(arguments_.take_value());
    } else if (take("log")) {
      read_log(arguments_.take_value());
    } else if (take("map")) {
      set("smpi/map", "yes");
    } else if (take("analyze")) {
      set("smpi/display-timing", "yes");
    } else if (take("no-privatize")) {
      set("smpi/privatization", "no");
    } else if (take("replay")) {
      replayed_ = arguments_.take_value();
    } else if (take("bandwidth latency")) {
      link_flag_ = arguments_.last_flag();
      arguments_.take_value();
    } else if (take("tmpdir")) {
      arguments_.take_value();
    } else if (take("version v git-version")) {
      arguments_.answer(smpirun_version);
    } else if (take("help h")) {
      arguments_.answer(smpirun_help);
    } else if (take("help-coll")) {
      arguments_.answer(
          "'tutti algorithms' lists them; SMPI's names are the aliases that start with smpi:\n");
    } else if (!take("keep-temps quiet foreground") && !read_trace_flag()) {
      read_tool_flag();
    }
  }

  bool read_trace_flag() {
    if (take("trace-ti")) {
      trace_format_ = "TI";
    } else if (take("trace-file")) {
      trace_file_ = arguments_.take_value();
    } else if (take("trace")) {
      if (trace_format_.empty()) trace_format_ = "Paje";
    } else if (take("trace-grouped trace-resource")) {
      note_no_effect(arguments_.last_flag(), "a trace holds ranks, and no hosts or links");
    } else if (take("trace-comment trace-comment-file")) {
      arguments_.take_value();
      note_no_effect(arguments_.last_flag(), "a trace holds no comments");
    } else {
      return false;
    }
    return true;
  }

  void ask_for_trace() {
    set("tracing", "yes");
    if (trace_format_ == "TI") set("tracing/smpi/format", "TI");
    options_.trace = trace_file_;
    if (!trace_file_.empty() || names_trace_file()) return;
    options_.trace = trace_format_ == "TI" ? "smpi_simgrid.txt" : "smpi_simgrid.trace";
  }

  bool names_trace_file() const {
    return std::ranges::any_of(options_.cfg, [](const std::string& setting) {
      return setting.starts_with("tracing/filename:");
    });
  }

  void read_tool_flag() {
    const std::size_t first = arguments_.position();
    if (take("wrapper")) run_under(arguments_.take_value(), first);
    if (take("gdb")) run_under("gdb --args", first);
    if (take("lldb")) run_under("lldb --", first);
    if (take("vgdb")) run_under("valgrind --trace-children=yes --vgdb=yes --vgdb-error=0", first);
    arguments_.refuse_flag();
  }

  // Starts again without the words from `first` to here.
  [[noreturn]] void run_under(const std::string& tool, std::size_t first) const {
    std::vector<std::string> command;
    for (const std::string_view word : split(tool, ' ')) {
      if (!word.empty()) command.emplace_back(word);
    }
    command.insert(command.end(), typed_.begin(), typed_.begin() + first);
    command.insert(command.end(), typed_.begin() + arguments_.position(), typed_.end());
    execvp(command.front().c_str(), c_strings(command).data());
    throw InputError("cannot run '{}': {}", command.front(), std::strerror(errno));
  }

  // Such as "root.thres:critical". The summary counts as information.
  void read_log(const std::string& controls) {
    for (const std::string_view control : split(controls, ' ')) {
      if (!control.starts_with("root.t")) continue;
      options_.quiet = control.ends_with(":warning") || control.ends_with(":error") ||
                       control.ends_with(":critical");
    }
  }

  std::vector<std::string> read_command() {
    std::vector<std::string> command;
    while (!arguments_.at_end()) {
      const std::string& word = arguments_.all()[arguments_.position()];
      if (word.starts_with("--cfg=") || word.starts_with("--log="))
        read_flag();
      else
        command.push_back(arguments_.take_word());
    }
    return command;
  }

  Arguments arguments_;
  const std::vector<std::string> typed_ = arguments_.all();
  scenario::Options options_;
  std::string replayed_;
  std::string link_flag_;     // SMPI reads it only if it makes up the platform
  std::string trace_format_;  // empty for no trace
  std::string trace_file_;
};

}  // namespace

int act_as_smpirun(Arguments arguments) {
  return Smpirun(std::move(arguments)).run();
}

}  // namespace tutti::cli

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "frontends/cli/compat/launchers.hpp"
#include "frontends/cli/compat/library_settings.hpp"
#include "frontends/cli/compat/mapping.hpp"
#include "frontends/cli/launch.hpp"
#include "frontends/cli/preloading.hpp"

namespace tutti::cli {
namespace {

constexpr const char* mpiexec_help =
    R"(Usage: mpiexec [OPTIONS] PROGRAM [ARGS...] [: -n N PROGRAM [ARGS...]]...
Runs an MPI program on the simulated cluster that $TUTTI_PLATFORM names, or on a built-in one.

  -n N, -np N           The number of ranks [1, or one for each slot of the hosts given]
  -f FILE               A hostfile; also -hostfile and -machinefile
  -hosts A,B:2          Hosts of the platform, with their slots; also -host and -H
  -ppn N                So many ranks on each host; also -npernode, -N and --map-by ppr:N:node
  --map-by OBJECT       Deals a host's ranks to each core, socket, numa or l3cache; also --bind-to
  --cpu-list 0,8        The cores of each host's ranks; also -bind-to user:0,8
  -genv NAME VALUE      Sets a variable; also -env and -x NAME=VALUE
  -wdir FOLDER          The ranks' working directory
  -l                    Puts the rank in front of each line; also -prepend-rank and --tag-output
  --mca NAME VALUE      Open MPI's algorithms and rule files; also OMPI_MCA_ and MPIR_CVAR_ variables

Options that only steer a real launcher, such as --oversubscribe, are accepted. A note names any
other setting that has no effect.
$TUTTI_OPTIONS may hold any options of 'tutti run', such as --quiet or --json FILE.
)";

// What MPICH's and Open MPI's launchers need to know of real machines, by the number of values.
constexpr std::string_view flags_for_real_machines[] = {
    "oversubscribe allow-run-as-root use-hwthread-cpus report-bindings genvall envall verbose "
    "disable-auto-cleanup enable-x disable-x",
    "binding membind launcher launcher-exec bootstrap bootstrap-exec iface rmk demux "
    "prefix tmpdir",
};

class Mpiexec {
 public:
  explicit Mpiexec(Arguments arguments) : arguments_(std::move(arguments)) {}

  int run() {
    if (!arguments_.read_flags([this] { read_flag(); })) return 0;
    std::vector<std::string> command;
    while (!arguments_.at_end())
      command.push_back(arguments_.take_word());
    if (command.empty()) throw InputError("no program to run; see 'mpiexec --help'");

    options_.ranks = ranks_;
    apply_environment(options_);
    for (const std::string& text : mapping_.apply(options_))
      note(text);
    follow_library_settings();
    if (std::ranges::count(command, ":") > 0 && !flag_for_one_program_.empty())
      note(flag_for_one_program_ + " holds for all programs here, not only for the first");
    if (!folder_.empty()) change_folder(command.front());
    launch(options_, command);
  }

 private:
  bool take(std::string_view flags) { return arguments_.take_flag(flags); }

  static void note(const std::string& text) { write_error(fmt::format("tutti: {}\n", text)); }

  // TUTTI_OPTIONS has the last word.
  void follow_library_settings() {
    const LibrarySettings::Effect effect = library_settings_.effect();
    std::vector<std::string>& forced = options_.algorithms;
    forced.insert(forced.begin(), effect.algorithms.begin(), effect.algorithms.end());
    write_error(effect.notes);
    if (effect.rules.empty()) return;
    if (options_.selector.empty())
      options_.selector = keep_in_memory(effect.rules);
    else
      note("--selector in TUTTI_OPTIONS takes the place of Open MPI's rule file");
  }

  // Gives the path of a file that lasts as long as this process, whatever it becomes.
  static std::string keep_in_memory(const std::string& text) {
    const os::File file = os::File::in_memory(0);
    std::ofstream(file.path()) << text;
    return path_that_lasts(file);
  }

  void read_flag() {
    if (take("n np c")) {
      ranks_ = arguments_.take_count();
    } else if (take("f hostfile machinefile")) {
      options_.hostfile = arguments_.take_value();
    } else if (take("hosts host H")) {
      options_.hosts = arguments_.take_value();
    } else if (take("ppn npernode N perhost")) {
      options_.ranks_per_host = arguments_.take_count();
    } else if (take("map-by")) {
      mapping_.map_by = arguments_.take_value();
    } else if (take("bind-to")) {
      mapping_.bind_to = arguments_.take_value();
    } else if (take("cpu-list cpu-set")) {
      mapping_.cpu_list = arguments_.take_value();
    } else if (take("genv env x")) {
      read_variable();
    } else if (take("genvlist envlist")) {
      arguments_.take_value();
      note(arguments_.last_flag() + " has no effect here; the ranks get all variables");
    } else if (take("mca gmca prtemca pmixmca")) {
      const std::string name = arguments_.take_value();
      library_settings_.add_mca(name, arguments_.take_value());
    } else if (take("wdir wd")) {
      folder_ = arguments_.take_value();
    } else if (take("l prepend-rank tag-output")) {
      options_.tag_output = true;
    } else if (take("quiet q")) {
      options_.quiet = true;
    } else if (take("version V info")) {
      arguments_.answer("mpiexec of Tutti " TUTTI_VERSION "\n");
    } else if (take("help h")) {
      arguments_.answer(mpiexec_help);
    } else if (!skip_flag_for_real_machines()) {
      arguments_.refuse_flag();
    }
    const std::string& flag = arguments_.last_flag();
    for (const std::string_view name : words("-env -x -wdir -wd -host -H")) {
      if (flag.ends_with(name)) flag_for_one_program_ = flag;
    }
  }

  bool skip_flag_for_real_machines() {
    for (int values = 0; values < std::ssize(flags_for_real_machines); ++values) {
      if (!take(flags_for_real_machines[values])) continue;
      for (int value = 0; value < values; ++value)
        arguments_.take_value();
      return true;
    }
    return false;
  }

  // NAME=VALUE, or NAME VALUE; but after -x, a name alone passes on what is there anyway.
  void read_variable() {
    const bool passes_on = arguments_.last_flag().ends_with("-x");
    const std::string word = arguments_.take_value();
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos && passes_on) return;
    const std::string value =
        equals == std::string::npos ? arguments_.take_value() : word.substr(equals + 1);
    if (setenv(word.substr(0, equals).c_str(), value.c_str(), 1) != 0)
      throw InputError("{} cannot be the name of a variable", quote(word));
  }

  // The files that were named stay where they were meant to be.
  void change_folder(std::string& program) {
    namespace fs = std::filesystem;
    std::error_code unknown;
    const auto pin = [&](std::string& path) { path = fs::absolute(path, unknown); };
    for (std::string* input : {&options_.platform, &options_.hostfile, &options_.selector}) {
      if (fs::exists(*input, unknown)) pin(*input);
    }
    for (std::string* output : {&options_.json, &options_.trace, &options_.report}) {
      if (!output->empty()) pin(*output);
    }
    for (std::string& plugin : options_.plugins)
      pin(plugin);
    if (!fs::exists(fs::path(folder_) / program, unknown) && fs::exists(program, unknown))
      pin(program);
    if (chdir(folder_.c_str()) != 0)
      throw InputError("-wdir {}: {}", quote(folder_), std::strerror(errno));
  }

  Arguments arguments_;
  scenario::Options options_;
  Mapping mapping_;
  LibrarySettings library_settings_;
  std::string flag_for_one_program_;  // under a real launcher
  int ranks_ = 0;
  std::string folder_;
};

}  // namespace

int act_as_mpiexec(Arguments arguments) {
  return Mpiexec(std::move(arguments)).run();
}

}  // namespace tutti::cli

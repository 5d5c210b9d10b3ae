#include "frontends/cli/launch.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "frontends/cli/preloading.hpp"
#include "os/distributed/relay.hpp"
#include "os/fibers/doubts.hpp"
#include "os/fibers/modules/binding.hpp"
#include "os/fibers/modules/libraries.hpp"
#include "os/gpu_libraries.hpp"
#include "os/inspect.hpp"
#include "os/program.hpp"
#include "os/threads/suitability.hpp"
#include "report/page/run_page.hpp"
#include "report/recording.hpp"

namespace tutti::cli {
namespace {

namespace fs = std::filesystem;

// A script or a library may spawn too, so every run on processes has room for that.
constexpr int most_spawned = 1024;

bool is_program(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown) && access(path.c_str(), X_OK) == 0;
}

// As MPI's launchers do: on the PATH, and then in the working directory.
fs::path find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path ? search_path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path candidate = fs::path(folder.empty() ? "." : folder) / name;
    if (is_program(candidate)) return candidate;
  }
  if (access(name.c_str(), F_OK) == 0) return fs::path(".") / name;
  throw InputError("there is no program '{}' on the PATH or in this folder", name);
}

int parse_rank_count(const std::string& text, int others) {
  int ranks = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, ranks).ptr != end || ranks < 1 ||
      ranks > scenario::most_ranks - others)
    throw InputError("-n: '{}' is not a number from 1 to {}", text, scenario::most_ranks - others);
  return ranks;
}

// "a : -n 3 b" names two programs. Any other colon is an argument.
std::vector<scenario::App> find_apps(const std::vector<std::string>& words, int& ranks) {
  std::vector<scenario::App> apps{{.ranks = ranks}};
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool next_app = at > 0 && words[at] == ":" && at + 1 < words.size() &&
                          (words[at + 1] == "-n" || words[at + 1] == "-np");
    if (!next_app) {
      ++apps.back().words;
    } else if (at + 3 >= words.size() || words[at + 3].starts_with('-')) {
      throw InputError("': -n' must be followed by a number and a program, with no other options");
    } else if (ranks == 0) {
      throw InputError("with several programs, the first needs its -n too");
    } else {
      apps.push_back(
          {.ranks = parse_rank_count(words[at + 2], ranks), .first_word = at + 3, .words = 1});
      ranks += apps.back().ranks;
      at += 3;
    }
  }
  for (scenario::App& app : apps)
    app.path = find_program(words[app.first_word]);
  return apps;
}

void note_command(const std::vector<scenario::App>& apps, const std::vector<std::string>& words) {
  for (const scenario::App& app : apps)
    note_input(app.path, "program");
  note_arguments({words.begin() + 1, words.end()});
}

std::optional<std::string> obstacle_to_fibers(const std::vector<scenario::App>& apps) {
  std::optional<std::string> obstacle;
  for (const scenario::App& app : apps)
    obstacle = os::inspect_program(app.path);
  if (apps.size() > 1) return "the job has several programs";
  return obstacle ? obstacle
                  : os::obstacle_to_threads(apps.front().path, library_folder() / openmp_library);
}

[[noreturn]] void become(const std::string& path, const std::vector<std::string>& arguments) {
  throw InputError("cannot run '{}': {}", path, os::why_not_started(os::execute(path, arguments)));
}

[[noreturn]] void become(const std::string& path, const std::vector<std::string>& arguments,
                         const scenario::Options& options) {
  setenv(os::options_variable, scenario::encode(options).c_str(), 1);
  become(path, arguments);
}

}  // namespace

std::vector<std::string> programs_of(const std::vector<std::string>& command) {
  int ranks = 1;
  std::vector<std::string> paths;
  const std::vector<scenario::App> apps = find_apps(command, ranks);
  note_command(apps, command);
  for (const scenario::App& app : apps) {
    os::inspect_program(app.path);
    os::uses_gpus(app.path);
    paths.push_back(app.path);
  }
  return paths;
}

void launch_intercepted(const std::string& library, const std::vector<std::string>& command) {
  const std::vector<scenario::App> apps{{.path = find_program(command.front())}};
  note_command(apps, command);
  os::require_shared_mpi(apps.front().path);
  preload_interceptor(library);
  become(apps.front().path, command);
}

void launch(scenario::Options options, std::vector<std::string> command) {
  if (options.distributed) {
    const os::JoinedJob job = os::join_real_job();
    options.job_size = job.workers;
    options.job_link = job.link;
  }
  report::keep_typed_command(options, command);
  const std::vector<scenario::App> apps = find_apps(command, options.ranks);
  note_command(apps, command);
  report::note_outputs(options);
  const std::string& program = apps.front().path;
  std::optional<std::string> obstacle = obstacle_to_fibers(apps);
  for (const scenario::App& app : apps)
    options.uses_gpus |= os::uses_gpus(app.path);
  if (options.distributed) obstacle = "the run is distributed";
  if (obstacle && options.ranks_as == "fibers") {
    throw InputError(
        "'{}' cannot run on fibers, where all ranks share one process: {}. It runs without "
        "'--ranks-as fibers'",
        program, *obstacle);
  }
  if (!obstacle && options.ranks_as != "processes") {
    const std::optional<std::string> doubt = os::spawns_ranks(program)
                                                 ? "it may start more ranks (MPI_Comm_spawn)"
                                                 : os::doubt_about_fibers(program, command);
    if (options.ranks_as == "auto")
      obstacle = doubt;
    else if (doubt && !options.quiet)
      write_error(fmt::format("tutti: note: ranks share one process, although {}\n", *doubt));
  }
  if (!obstacle && options.ranks_as != "processes") {
    preload_libraries(options, apps, RanksAs::fibers);
    if (options.may_use_workers(options.ranks)) {
      os::ask_for_binding(
          std::ranges::all_of(os::ElfFile(program).needed_libraries(), os::is_shared_library));
    }
    become(program, command, options);
  }

  preload_libraries(options, apps, RanksAs::processes);
  options.apps = apps;
  options.spare_ranks = most_spawned;
  options.preload = std::getenv("LD_PRELOAD");
  options.obstacle_to_fibers = obstacle.value_or("");
  command.insert(command.begin(), "tutti");
  become(fs::read_symlink("/proc/self/exe"), command, options);
}

}  // namespace tutti::cli

#include "frontends/cli/command_line.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <new>
#include <sstream>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/output.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/compat/launchers.hpp"

namespace tutti::cli {
namespace {

int refuse(std::string_view reason) {
  constexpr int bad_input = 2;
  write_error(fmt::format("tutti: {}\n", reason));
  return bad_input;
}

std::vector<std::string> command_names(CLI::App& tutti) {
  std::vector<std::string> names;
  for (const CLI::App* command : tutti.get_subcommands({})) {
    if (!command->get_group().empty()) names.push_back(command->get_name());
  }
  return names;
}

// The parser says only that a word was not expected. This adds what would have been.
std::string explain(CLI::App& tutti, const CLI::ParseError& error) {
  const std::vector<CLI::App*> given = tutti.get_subcommands();
  CLI::App& command = given.empty() ? tutti : *given.front();
  const std::vector<std::string> unexpected = command.remaining();
  if (!unexpected.empty() && unexpected.front().starts_with('-'))
    return unknown_option(command, unexpected.front());
  if (!given.empty())
    return fmt::format("{}; see 'tutti {} --help'", error.what(), command.get_name());
  if (unexpected.empty()) return "no command; " + offer_choices("", command_names(tutti));
  return fmt::format("unknown command '{}'; {}", unexpected.front(),
                     offer_choices(unexpected.front(), command_names(tutti)));
}

// Before the command reads anything, so that it cannot do its work in vain.
void note_outputs_of(const CLI::App& command) {
  for (const char* name : {"--json", "--report", "--trace", "-o"}) {
    const CLI::Option* option = command.get_option_no_throw(name);
    // A sweep's trace is in each point's own folder.
    const bool is_elsewhere = command.get_name() == "sweep" && std::string_view(name) == "--trace";
    if (option != nullptr && *option && option->get_expected_min() > 0 && !is_elsewhere)
      note_output(option->results().back(), name);
  }
}

// Otherwise the next file to be opened would take the stream's place. Using it still fails.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

// Help and the version are output like any other.
void parse_or_answer(CLI::App& tutti, int argc, char** argv) {
  try {
    tutti.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    tutti.exit(request, answer);
    write_output(answer.str());
  }
}

}  // namespace

std::string unknown_option(const CLI::App& command, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) names.push_back(option->get_name());
  }
  const std::string name = word.substr(0, word.find('='));
  return fmt::format("unknown option '{}'; {}", name, offer_choices(name, names));
}

int execute(int argc, char** argv) {
  CLI::App tutti("Runs MPI programs on a simulated cluster, and predicts their time", "tutti");
  tutti.set_help_flag("-h,--help", "Prints the options, and examples");
  tutti.set_version_flag("--version", "tutti " TUTTI_VERSION, "Prints the version");
  tutti.require_subcommand(1);
  add_run_command(tutti);
  add_record_command(tutti);
  add_replay_command(tutti);
  add_trace_command(tutti);
  add_algorithms_command(tutti);
  add_bench_command(tutti);
  add_sweep_command(tutti);
  add_tune_command(tutti);
  add_deploy_command(tutti);
  add_verify_command(tutti);
  add_schedule_command(tutti);
  add_synthesize_command(tutti);
  add_platform_command(tutti);
  add_calibrate_command(tutti);
  add_task_command(tutti);

  add_manual(tutti);
  tutti.parse_complete_callback([&tutti] { note_outputs_of(*tutti.get_subcommands().front()); });
  fill_closed_streams();

  try {
    const std::string_view name = argc > 0 ? basename(argv[0]) : "";
    if (name == "smpirun") return act_as_smpirun({argc, argv});
    if (name == "mpiexec" || name == "mpirun") return act_as_mpiexec({argc, argv});
    if (argc > 1 && std::string_view(argv[1]) == "--complete")
      return complete(tutti, {argv + 2, argv + argc});
    parse_or_answer(tutti, argc, argv);
    return 0;
  } catch (const CLI::RuntimeError& failure) {
    return failure.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return refuse(explain(tutti, error));
  } catch (const InputError& error) {
    return refuse(error.what());
  } catch (const std::bad_alloc&) {
    return refuse("there is not enough memory for this");
  }
}

}  // namespace tutti::cli

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "frontends/cli/commands.hpp"
#include "frontends/cli/manual/completion.hpp"
#include "frontends/cli/manual/formats.hpp"
#include "model/native.hpp"

namespace tutti::cli {
namespace {

constexpr const char* tutti_footer =
    R"(tutti-mpicc, tutti-mpicxx and tutti-mpif90 build programs for Tutti, with the options of cc, c++
and gfortran. Programs that were built for MPICH run as they are. tutti-plugin builds your own
collective algorithms.

The exit status is the program's own, or the code of MPI_Abort; 2 for bad input to Tutti; 3 for a
deadlock or a misuse of MPI; 124 at the time limit; and 128 plus the signal for a crash.

Examples:
  tutti-mpicc -O2 -g app.c -o app
  tutti run -n 64 --platform infiniband ./app
  tutti run --help)";

void add_describe_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("describe", "Prints the reference of all commands");
  const CLI::Option* format = command.add_option("format")->required()->check(
      CLI::IsMember({"markdown", "man", "parameters"}));
  command.group("")->callback([&tutti, format] {
    if (format->as<std::string>() == "parameters") return write_output(model::parameter_table());
    const auto render = format->as<std::string>() == "man" ? as_man_page : as_markdown;
    write_output(render(outline_of(tutti)));
  });
}

void add_help_command(CLI::App& tutti) {
  CLI::App& command = *tutti.add_subcommand("help", "The same as --help");
  const CLI::Option* topic = command.add_option("command");
  command.group("")->callback([&tutti, topic] {
    const Command all = outline_of(tutti);
    if (!*topic) return write_output(as_help(all));
    const auto name = topic->as<std::string>();
    std::vector<std::string> names;
    for (const Command& known : all.subcommands) {
      if (known.name == name) return write_output(as_help(known));
      names.push_back(known.name);
    }
    throw InputError("unknown command '{}'; {}", name, offer_choices(name, names));
  });
}

}  // namespace

void add_manual(CLI::App& tutti) {
  tutti.footer(tutti_footer);
  add_describe_command(tutti);
  add_help_command(tutti);

  const auto help = [](const CLI::App* command, const std::string&, CLI::AppFormatMode) {
    return as_help(outline_of(*command));
  };
  tutti.formatter_fn(help);
  for (CLI::App* command : tutti.get_subcommands({}))
    command->formatter_fn(help);
}

int complete(const CLI::App& tutti, const std::vector<std::string>& words) {
  write_output(completions(outline_of(tutti), words));
  return 0;
}

}  // namespace tutti::cli

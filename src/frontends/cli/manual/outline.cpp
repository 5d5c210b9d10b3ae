#include "frontends/cli/manual/outline.hpp"

#include "base/text.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <functional>
#include <sstream>

namespace tutti::cli {
namespace {

// The parser adds its checks to the type's name: "N:INT in [1 - 9]", or ":{auto,fibers}".
std::string value_of(const CLI::Option& option) {
  if (option.get_items_expected_max() == 0) return "";
  std::string type = option.get_type_name();
  if (const std::size_t set = type.find(":{"); set != std::string::npos) {
    type = type.substr(set + 2, type.find('}', set) - set - 2);
    std::ranges::replace(type, ',', '|');
  }
  if (const std::size_t range = type.find(" in ["); range != std::string::npos)
    type.resize(type.rfind(':', range));
  if (type.empty()) {
    for (const char letter : option.get_single_name())
      type += static_cast<char>(std::toupper(letter));
  }
  return type;
}

Argument argument_of(const CLI::Option& option) {
  Argument argument{.value = value_of(option),
                    .description = option.get_description(),
                    .required = option.get_required(),
                    .repeats = option.get_expected_max() > 1 && option.get_delimiter() == '\0'};
  for (const std::string& letter : option.get_snames())
    argument.names.push_back("-" + letter);
  for (const std::string& word : option.get_lnames())
    argument.names.push_back("--" + word);
  return argument;
}

std::vector<Argument> arguments_of(const CLI::App& parser) {
  std::vector<Argument> arguments;
  for (const CLI::Option* option : parser.get_options()) {
    const bool goes_without_saying = parser.get_parent() && option == parser.get_help_ptr();
    if (!goes_without_saying && !option->get_group().empty())
      arguments.push_back(argument_of(*option));
  }
  std::stable_partition(arguments.begin(), arguments.end(), std::mem_fn(&Argument::is_positional));
  return arguments;
}

std::string usage_of(const CLI::App& parser, const Command& command) {
  if (!command.subcommands.empty()) return command.name + " COMMAND [OPTIONS]";
  std::string usage = "tutti " + command.name;
  for (const Argument& argument : command.arguments) {
    if (argument.required)
      usage += " " + argument.heading();
    else if (argument.is_positional())
      usage += " [" + argument.heading() + "]";
  }
  return usage + (parser.get_prefix_command() ? " [OPTIONS] PROGRAM [ARGS...]" : " [OPTIONS]");
}

void read_footer(const std::string& footer, Command& command) {
  constexpr std::string_view title = "Examples:\n";
  const std::size_t examples = footer.find(title);
  std::istringstream prose(footer.substr(0, examples));
  bool in_paragraph = false;
  for (std::string line; std::getline(prose, line); in_paragraph = !line.empty()) {
    if (line.empty()) continue;
    if (in_paragraph)
      command.notes.back() += " " + line;
    else
      command.notes.push_back(line);
  }
  if (examples == std::string::npos) return;
  const std::string commands = footer.substr(examples + title.size());
  for (const std::string_view line : split_at_any(commands, "\n"))
    command.examples.emplace_back(line);
}

}  // namespace

std::string Argument::heading() const {
  const std::string text =
      fmt::format("{} {}{}", fmt::join(names, ", "), value, repeats ? " ..." : "");
  return std::string(trim(text));
}

Command outline_of(const CLI::App& parser) {
  Command command{.name = parser.get_name(),
                  .summary = parser.get_description(),
                  .arguments = arguments_of(parser)};
  for (const CLI::App* subcommand : parser.get_subcommands({})) {
    if (!subcommand->get_group().empty()) command.subcommands.push_back(outline_of(*subcommand));
  }
  command.usage = usage_of(parser, command);
  read_footer(parser.get_footer(), command);
  return command;
}

}  // namespace tutti::cli

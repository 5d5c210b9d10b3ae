#include <fmt/core.h>

#include "base/text.hpp"
#include "frontends/cli/manual/formats.hpp"

namespace tutti::cli {
namespace {

constexpr std::size_t help_width = 100;

// Continues `line` with the words of `text`, and indents any further lines as far.
std::string wrapped(std::string line, std::string_view text) {
  const std::size_t indent = line.size();
  std::string lines;
  for (const std::string_view word : words(text)) {
    if (line.size() > indent && line.size() + 1 + word.size() > help_width) {
      lines += line + "\n";
      line.assign(indent, ' ');
    }
    if (line.size() > indent) line += ' ';
    line += word;
  }
  return lines + line + "\n";
}

std::string help_entry(const std::string& term, std::string_view meaning, std::size_t column) {
  if (term.size() + 4 <= column) return wrapped(fmt::format("  {:{}}", term, column - 2), meaning);
  return fmt::format("  {}\n", term) + wrapped(std::string(column, ' '), meaning);
}

std::string help_section(std::string_view title, const std::string& entries) {
  return entries.empty() ? "" : fmt::format("\n{}:\n{}", title, entries);
}

}  // namespace

std::string as_help(const Command& command) {
  const std::size_t column = command.subcommands.empty() ? 28 : 14;
  std::string commands;
  for (const Command& subcommand : command.subcommands)
    commands += help_entry(subcommand.name, subcommand.summary, column);

  std::string positionals;
  std::string options;
  for (const Argument& argument : command.arguments) {
    std::string& entries = argument.is_positional() ? positionals : options;
    entries += help_entry(argument.heading(), argument.description, column);
  }

  std::string notes;
  for (const std::string& paragraph : command.notes)
    notes += "\n" + wrapped("", paragraph);

  std::string examples;
  for (const std::string& example : command.examples)
    examples += fmt::format("  {}\n", example);

  return fmt::format("{}.\n\nUsage: {}\n", command.summary, command.usage) +
         help_section("Commands", commands) + help_section("Arguments", positionals) +
         help_section("Options", options) + notes + help_section("Examples", examples);
}

}  // namespace tutti::cli

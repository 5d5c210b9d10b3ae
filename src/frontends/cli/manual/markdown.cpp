#include <fmt/core.h>

#include "frontends/cli/manual/formats.hpp"

namespace tutti::cli {
namespace {

constexpr const char* markdown_opening = R"(# The command line

This page is generated: `tutti describe markdown`. `tutti COMMAND --help` and `man tutti` say the same.

)";

std::string markdown_text(std::string_view text, std::string_view special = "|<*\\") {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string markdown_arguments(const Command& command) {
  std::string table = "\n| Argument | Meaning [default] |\n|---|---|\n";
  for (const Argument& argument : command.arguments) {
    table += fmt::format("| `{}` | {} |\n", markdown_text(argument.heading(), "|"),
                         markdown_text(argument.description));
  }
  return table;
}

std::string markdown_ending(const Command& command) {
  std::string text;
  for (const std::string& paragraph : command.notes)
    text += fmt::format("\n{}\n", markdown_text(paragraph));
  text += "\nExamples:\n\n";
  for (const std::string& example : command.examples)
    text += fmt::format("    {}\n", example);
  return text;
}

}  // namespace

std::string as_markdown(const Command& tutti) {
  std::string page = markdown_opening;
  page += "| Command | What it does |\n|---|---|\n";
  for (const Command& command : tutti.subcommands) {
    page += fmt::format("| [`tutti {0}`](#tutti-{0}) | {1} |\n", command.name,
                        markdown_text(command.summary));
  }
  page += markdown_arguments(tutti) + markdown_ending(tutti);
  for (const Command& command : tutti.subcommands) {
    page += fmt::format("\n## tutti {}\n\n{}.\n\n    {}\n", command.name,
                        markdown_text(command.summary), command.usage);
    page += markdown_arguments(command) + markdown_ending(command);
  }
  return page;
}

}  // namespace tutti::cli

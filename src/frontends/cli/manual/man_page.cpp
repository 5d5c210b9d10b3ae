#include <fmt/core.h>

#include "frontends/cli/manual/formats.hpp"

namespace tutti::cli {
namespace {

constexpr const char* man_opening = R"(.TH TUTTI 1 "" "Tutti )" TUTTI_VERSION R"("
.nh
.ad l
.SH NAME
tutti \- run MPI programs on a simulated cluster, and predict their time
.SH SYNOPSIS
)";

constexpr const char* man_ending = R"(.SH FILES
These are under the prefix at which Tutti is installed, such as /usr.
.TP
.I share/doc/tutti
The manual, which starts at README.md, and examples.
.TP
.I lib/tutti/compat/bin
Drop-in mpicc, mpiexec, smpicc, smpirun and their kin, to put first on the PATH.
)";

// A line of text. "\&" keeps its first character from being read as a request.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text) {
    if (letter == '\\')
      line += "\\e";
    else if (letter == '-')
      line += "\\-";
    else if (letter == '\'')
      line += "\\(aq";
    else
      line += letter;
  }
  return line + "\n";
}

std::string roff_body(const Command& command) {
  std::string text;
  for (const Argument& argument : command.arguments)
    text += ".TP\n.B " + roff_line(argument.heading()) + roff_line(argument.description);
  for (const std::string& paragraph : command.notes)
    text += ".PP\n" + roff_line(paragraph);
  text += ".PP\nExamples:\n.RS\n.EX\n";
  for (const std::string& example : command.examples)
    text += roff_line(example);
  return text + ".EE\n.RE\n";
}

}  // namespace

std::string as_man_page(const Command& tutti) {
  std::string page = man_opening;
  for (const Command& command : tutti.subcommands)
    page += roff_line(command.usage) + ".br\n";
  page += ".SH DESCRIPTION\n" + roff_line(tutti.summary + ".") + roff_body(tutti);
  page += ".SH COMMANDS\n";
  for (const Command& command : tutti.subcommands) {
    page += fmt::format(".SS tutti {}\n", command.name);
    page += roff_line(command.summary + ".") + roff_body(command);
  }
  return page + man_ending;
}

}  // namespace tutti::cli

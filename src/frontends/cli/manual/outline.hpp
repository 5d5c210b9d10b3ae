#pragma once

// The command line as plain data. Help, the manual and completion are all made from it.

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace tutti::cli {

struct Argument {
  std::vector<std::string> names;  // none if it goes by its position
  std::string value;               // as in "FILE|PRESET" or "auto|fibers"; empty for a flag
  std::string description;
  bool required = false;
  bool repeats = false;

  bool is_positional() const { return names.empty(); }

  // "-o, --output FILE"
  std::string heading() const;
};

struct Command {
  std::string name;
  std::string summary;
  std::string usage;
  std::vector<Argument> arguments;  // positional ones first
  std::vector<std::string> notes;   // paragraphs
  std::vector<std::string> examples;
  std::vector<Command> subcommands;
};

// A parser's footer holds its notes, then the line "Examples:" and a command on each line.
// Subcommands of no group are left out.
Command outline_of(const CLI::App& parser);

}  // namespace tutti::cli

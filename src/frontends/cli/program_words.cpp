#include "frontends/cli/program_words.hpp"

#include "base/input_error.hpp"
#include "frontends/cli/commands.hpp"

namespace tutti::cli {

std::vector<std::string> program_words(const CLI::App& command) {
  std::vector<std::string> words = command.remaining();
  if (words.empty())
    throw InputError("no program to run; see 'tutti {} --help'", command.get_name());
  if (words.front().starts_with('-'))
    throw InputError("{}", unknown_option(command, words.front()));
  return words;
}

}  // namespace tutti::cli

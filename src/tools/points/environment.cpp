#include "tools/points/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace tutti::tools {
namespace {

bool is_of_a_session(std::string_view variable) {
  constexpr std::array beginnings{
      "_=",       "COLUMNS=",  "DBUS_",       "DISPLAY=",    "ENVIRONMENT=", "GNOME_TERMINAL_",
      "GPG_TTY=", "HOSTNAME=", "KONSOLE_",    "KRB5CCNAME=", "LINES=",       "OLDPWD=",
      "PBS_",     "PWD=",      "SHLVL=",      "SLURM",       "SQUEUE_",      "SSH_",
      "STY=",     "TERM=",     "TERM_",       "TMPDIR=",     "TMUX",         "VSCODE_",
      "WINDOW=",  "WINDOWID=", "XAUTHORITY=", "XDG_"};
  return std::ranges::any_of(beginnings,
                             [&](const char* start) { return variable.starts_with(start); });
}

std::string name_of_variable(const std::string& variable) {
  return variable.substr(0, variable.find('='));
}

}  // namespace

std::vector<std::string> lasting_variables() {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!is_of_a_session(*entry)) variables.emplace_back(*entry);
  }
  std::ranges::sort(variables);
  return variables;
}

void set_lasting_variables(const std::vector<std::string>& variables) {
  for (const std::string& variable : lasting_variables())
    unsetenv(name_of_variable(variable).c_str());
  for (const std::string& variable : variables)
    setenv(name_of_variable(variable).c_str(), &variable[variable.find('=') + 1], 1);
}

}  // namespace tutti::tools

#pragma once

#include <string>
#include <vector>

namespace tutti::tools {

struct Reply {
  bool succeeded = false;
  std::string text;  // its standard output and error together
};

// Runs a program from the PATH to its end, with no shell. Throws InputError if it cannot start.
Reply reply_of(std::vector<std::string> command);

}  // namespace tutti::tools

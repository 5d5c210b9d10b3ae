#pragma once

#include <string>
#include <vector>

namespace tutti::pages {

// How to make a page again.
struct Origin {
  std::string command;  // for a shell
  std::string folder;   // where it was given
};

// Of a command that has been given in the present folder and environment.
Origin origin_of(const std::vector<std::string>& words);

}  // namespace tutti::pages

#pragma once

#include <string>
#include <vector>

#include "frontends/cli/manual/outline.hpp"

namespace tutti::cli {

// What the last of `words`, which follow "tutti" and may end in an empty one, can be completed to.
// Each line has a word, a tab and its meaning. The line ":files" stands for the names of files.
std::string completions(const Command& tutti, const std::vector<std::string>& words);

}  // namespace tutti::cli

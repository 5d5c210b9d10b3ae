#pragma once

#include <string>
#include <vector>

namespace tutti::tools {

// This process's variables as NAME=VALUE, sorted, without those that differ from one terminal or
// batch job to the next.
std::vector<std::string> lasting_variables();

// Makes these the only lasting ones.
void set_lasting_variables(const std::vector<std::string>& variables);

}  // namespace tutti::tools

#pragma once

#include <string>
#include <vector>

#include "scenario/option_table.hpp"

namespace tutti::cli {

// Starts a run, with Tutti's MPI library loaded ahead of any other. For fibers this process becomes
// the program. Otherwise it becomes `tutti` again, and the library takes that over to start the
// ranks. `command` may name more programs: "a : -n 3 b". Throws InputError.
[[noreturn]] void launch(scenario::Options options, std::vector<std::string> command);

// For a process of a real MPI job: it becomes the program, with one of the libraries that
// tutti_interceptor() builds in front of the real MPI. Throws InputError.
[[noreturn]] void launch_intercepted(const std::string& library,
                                     const std::vector<std::string>& command);

// The path of each program that `command` names. Throws InputError if one cannot run.
std::vector<std::string> programs_of(const std::vector<std::string>& command);

}  // namespace tutti::cli

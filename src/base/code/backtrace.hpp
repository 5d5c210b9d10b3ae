#pragma once

#include <cstdint>
#include <string_view>

namespace tutti {

// The return address of the innermost call that the program itself has made, as opposed to Tutti
// and the libraries of its language. 0 if there is none, as when `main` has returned.
std::uint64_t programs_call();

// For a signal handler, however broken the heap and the stack are: gives `write` a line for each of
// the innermost calls that the signal has interrupted. That happens in a child process.
void trace_interrupted_calls(void (*write)(std::string_view lines), int most_lines = 24);

}  // namespace tutti

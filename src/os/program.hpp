#pragma once

#include <string>
#include <vector>

namespace tutti::os {

// The variable that carries a run's options to the preloaded library. Without it, the library
// takes no program over.
inline constexpr const char* options_variable = "TUTTI_RUN";

// The executable of this process, stopped before its constructors.
struct Program {
  using Main = int (*)(int, char**, char**);

  Main main = nullptr;
  Main legacy_init = nullptr;  // runs the constructors of a program linked before glibc 2.34
  int argc = 0;
  char** argv = nullptr;

  // What `options_variable` held. It and Tutti's libraries in LD_PRELOAD have left the environment,
  // so a program that a rank starts is not taken over.
  std::string options;
};

// The runtime defines these two. The first is called in place of a program that finds the variable,
// and the process exits with the result. The second is called before any other program.
int on_program_start(const Program& program);
void on_process_start();

// Drops the libraries that lie beside this one from LD_PRELOAD, and keeps the user's own.
void stop_preloading();

// Replaces this process's program. If it cannot, it gives errno, which the second puts into words.
int execute(const std::string& path, std::vector<std::string> arguments);
std::string why_not_started(int error);

}  // namespace tutti::os

#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "os/elf_file.hpp"
#include "os/fibers/fortran_library.hpp"
#include "os/fibers/globals.hpp"
#include "os/fibers/module.hpp"
#include "os/program.hpp"

namespace tutti::os {

// The program's executable and its own libraries, as they are loaded in this process.
class Executable {
 public:
  explicit Executable(const Program& program);

  // What each rank needs its own version of: the writable segments, the thread-locals, those
  // variables of the libraries that the program names, and all of Fortran's library.
  std::vector<Variables> variables() const;

  bool imports(std::string_view name) const;
  bool holds(const void* address) const;
  bool needs_executable_stack() const;

  // Runs the constructors, then main.
  int run(int argc, char** argv) const;
  void run_destructors() const;

 private:
  std::vector<Module> modules_;  // the executable comes first
  std::vector<ElfFile::Symbol> symbols_;
  std::optional<FortranLibrary> fortran_ = FortranLibrary::take_over();
  Program::Main main_;
  Program::Main legacy_init_;
};

}  // namespace tutti::os

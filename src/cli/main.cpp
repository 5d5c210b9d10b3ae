#include <exception>

#include "cli/command_line.hpp"
#include "host/memory.hpp"

int main(int argc, char** argv) {
  // Memory may run out where nothing can catch that, or when a thread needs its stack.
  static const std::terminate_handler usual = std::set_terminate([] {
    if (tutti::host::has_hit_address_space_limit()) tutti::host::exit_at_address_space_limit();
    usual();
  });
  return tutti::cli::execute(argc, argv);
}

#include <exception>

#include "frontends/cli/command_line.hpp"
#include "os/memory.hpp"

int main(int argc, char** argv) {
  // Memory may run out where nothing can catch that, or when a thread needs its stack.
  static const std::terminate_handler usual = std::set_terminate([] {
    if (tutti::os::has_hit_address_space_limit()) tutti::os::exit_at_address_space_limit();
    usual();
  });
  return tutti::cli::execute(argc, argv);
}

// Takes the process over before the program's constructors run.

#include <cstdlib>

#include "os/fibers/modules/binding.hpp"
#include "os/fibers/modules/holding.hpp"
#include "os/inspect.hpp"
#include "os/interposers/exit.hpp"
#include "os/program.hpp"
#include "os/real.hpp"
#include "os/singleton.hpp"

namespace {

// A program for the standard ABI that is started by itself finds the C library's functions first.
[[gnu::constructor]] void restart_if_passed_over(int /*argc*/, char** argv) {
  const bool comes_first = dlsym(RTLD_NEXT, "__libc_start_main") != nullptr;
  if (!comes_first && tutti::os::is_linked_with_mpi()) tutti::os::restart_as_singleton(argv);
}

bool is_for_fibers = false;

}  // namespace

// libtutti-first.so calls it, which is preloaded only if ranks are fibers.
TUTTI_INTERPOSER void tutti_before_constructors() {
  is_for_fibers = true;
  tutti::os::hold_programs_constructors();
}

TUTTI_INTERPOSER int __libc_start_main(tutti::os::Program::Main main, int argc, char** argv,
                                       tutti::os::Program::Main init, void (*fini)(),
                                       void (*loader_fini)(), void* stack_end) {
  using namespace tutti::os;
  const char* const options = std::getenv(options_variable);
  if (options == nullptr) {
    restart_as_singleton(argv);
    on_process_start();
    return TUTTI_REAL(__libc_start_main)(main, argc, argv, init, fini, loader_fini, stack_end);
  }

  if (is_for_fibers) bind_all_if_useful(argv);
  const Program program{main, init, argc, argv, options};
  unsetenv(options_variable);
  stop_preloading();
  catch_hidden_exits();
  // The loader's clean-up is left out: it would run the program's destructors once more.
  std::exit(on_program_start(program));
}

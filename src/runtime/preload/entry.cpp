#include <ctime>
#include <new>

#include "host/date.hpp"
#include "host/heap.hpp"
#include "host/program.hpp"
#include "runtime/preload/fibers/fiber_simulation.hpp"
#include "runtime/preload/processes/conductor.hpp"
#include "support/input_error.hpp"

namespace tutti {

int host::on_program_start(const Program& program) {
  try {
    const runtime::RunOptions options = runtime::decode(program.options);
    host::start_date = {.tv_sec = options.date};
    if (options.date < 0) clock_gettime(CLOCK_REALTIME, &host::start_date);
    if (!options.apps.empty()) runtime::Conductor(options, program.argv + 1).run();
    prepare_heap();
    runtime::FiberSimulation(program, options).run();
  } catch (const InputError& error) {
    return runtime::report_refusal(error.what());
  } catch (const std::bad_alloc&) {
    return runtime::report_refusal("there is not enough memory for this run");
  }
}

}  // namespace tutti

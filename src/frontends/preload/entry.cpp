#include <cstdlib>
#include <ctime>
#include <new>

#include "base/input_error.hpp"
#include "drivers/program/fibers/fiber_driver.hpp"
#include "drivers/program/processes/coordinator.hpp"
#include "drivers/program/processes/start.hpp"
#include "frontends/loader/load.hpp"
#include "os/date.hpp"
#include "os/heap.hpp"
#include "os/program.hpp"
#include "scenario/option_table.hpp"

namespace tutti {

int os::on_program_start(const Program& program) {
  try {
    const scenario::Options options = scenario::decode(program.options);
    os::start_date = {.tv_sec = options.date};
    if (options.date < 0) clock_gettime(CLOCK_REALTIME, &os::start_date);

    // What Tutti itself needs for a rank that takes part in a collective, rounded down.
    constexpr std::uint64_t least_bytes_for_a_rank = 2 << 10;
    if (options.ranks > 0) require_memory(options.ranks, least_bytes_for_a_rank);
    if (!options.apps.empty()) {
      const scenario::Scenario scenario = loader::load(drivers::with_lasting_files(options));
      drivers::Coordinator(scenario, program.argv + 1).run();
    }
    prepare_heap();
    const scenario::Scenario scenario = loader::load(options);
    // Libraries such as OpenBLAS read it too.
    if (!drivers::shares_out_cores(options)) setenv("OMP_NUM_THREADS", "1", 0);
    drivers::FiberDriver(program, scenario).run();
  } catch (const InputError& error) {
    return report::report_refusal(error.what());
  } catch (const std::bad_alloc&) {
    return report::report_refusal("there is not enough memory for this run");
  }
}

}  // namespace tutti

#include <ctime>
#include <new>

#include "drivers/program/processes/start.hpp"
#include "frontends/loader/load.hpp"
#include "host/date.hpp"
#include "host/heap.hpp"
#include "host/program.hpp"
#include "drivers/program/fibers/fiber_driver.hpp"
#include "drivers/program/processes/conductor.hpp"
#include "scenario/option_table.hpp"
#include "support/input_error.hpp"

namespace tutti {

int host::on_program_start(const Program& program) {
  try {
    const scenario::Options options = scenario::decode(program.options);
    host::start_date = {.tv_sec = options.date};
    if (options.date < 0) clock_gettime(CLOCK_REALTIME, &host::start_date);

    // What Tutti itself needs for a rank that takes part in a collective, rounded down.
    constexpr std::uint64_t least_bytes_for_a_rank = 2 << 10;
    if (options.ranks > 0) require_memory(options.ranks, least_bytes_for_a_rank);
    if (!options.apps.empty()) {
      const scenario::Scenario scenario = loader::load(drivers::with_lasting_files(options));
      drivers::Conductor(scenario, program.argv + 1).run();
    }
    prepare_heap();
    const scenario::Scenario scenario = loader::load(options);
    drivers::FiberDriver(program, scenario).run();
  } catch (const InputError& error) {
    return report::report_refusal(error.what());
  } catch (const std::bad_alloc&) {
    return report::report_refusal("there is not enough memory for this run");
  }
}

}  // namespace tutti

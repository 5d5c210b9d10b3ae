#include "drivers/program/spinning.hpp"

#include <fmt/core.h>

#include <array>

#include "api/abi/runtime.hpp"
#include "base/code/backtrace.hpp"
#include "base/output.hpp"

namespace tutti::drivers {

bool has_just_spun_for(int seconds) {
  mpi::Process* const process = abi::current_process;
  if (process == nullptr || process->depth() > 0) return false;
  // The first count may come just after a call.
  return seconds > 0 && process->seconds_away()++ == seconds;
}

void report_spinning(int seconds) {
  std::array<char, 256> line{};
  const auto written = fmt::format_to_n(
      line.data(), line.size(),
      "tutti: note: rank {} has run for {} s outside MPI. It may just be busy; but if it spins "
      "until something changes, no other rank can change it. See --spin-limit\n",
      abi::current_process->rank(), seconds);
  write_error({line.data(), written.out});
  constexpr int most_lines = 6;
  trace_interrupted_calls(write_error, most_lines);
}

}  // namespace tutti::drivers

#include "drivers/program/bad_buffer.hpp"

#include <fmt/core.h>

#include <array>
#include <set>
#include <string>

#include "base/output.hpp"

namespace tutti::drivers {

void report_bad_access_in_mpi() {
  write_error(
      "  This was inside MPI. Is a buffer smaller than its count and datatype say, or gone?\n");
}

void report_bad_buffer(const BadBuffer& buffer, const kernel::Kernel& kernel,
                       const observe::Glossary& glossary) {
  std::array<char, 192> line{};
  const auto written = fmt::format_to_n(
      line.data(), line.size(),
      "  MPI cannot {} buffer of {} bytes. Is it smaller than its count and datatype say, or "
      "gone?\n",
      buffer.was_writing ? "write all of a receive" : "read all of a send", buffer.bytes);
  write_error({line.data(), written.out});

  const auto kind = buffer.was_writing ? kernel::RequestKind::receive : kernel::RequestKind::send;
  std::set<std::string> calls;
  for (const kernel::LooseEnd& end : kernel.loose_ends()) {
    if (end.rank == buffer.rank && end.kind == kind && end.bytes == buffer.bytes)
      calls.insert(glossary.call(end.site));
  }
  if (calls.empty()) {
    return write_error(fmt::format("  The rank's last call was {}\n",
                                   glossary.call(kernel.last_call(buffer.rank))));
  }
  for (const std::string& call : calls)
    write_error(
        fmt::format("  {} {}\n", call == *calls.begin() ? "It was given to" : "or to", call));
}

}  // namespace tutti::drivers

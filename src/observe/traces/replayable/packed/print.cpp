#include "observe/traces/replayable/packed/print.hpp"

#include "base/input_error.hpp"
#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/packed/packed_file.hpp"
#include "observe/traces/replayable/read/definitions.hpp"

namespace tutti::trace {
namespace {

std::string text_of(kernel::Rank rank, const OpenBlock& open) {
  std::string text;
  const auto end = std::back_inserter(text);
  std::size_t bursts = 0;
  for (const std::uint16_t index : open.block.order) {
    const std::string_view line = open.lines[index];
    if (line == burst_verb) {
      const auto [core, memory, bytes] = open.block.burst(bursts++);
      fmt::format_to(end, "{} {} {:.5g}", rank, line, core);
      if (memory > 0 || bytes > 0) fmt::format_to(end, " {:.5g} {:.5g}", memory, bytes);
      text += '\n';
    } else {
      fmt::format_to(end, "{} {}\n", rank, line);
    }
  }
  return text;
}

}  // namespace

void print(const std::string& path, std::optional<kernel::Rank> only,
           const std::function<void(std::string_view)>& write) {
  if (!is_packed(TraceFile(path).map()))
    throw InputError("{}: this is no packed trace of Tutti's; other traces are text already", path);

  std::string head = fmt::format("{} {}\n", format_name, format_version);
  Definitions definitions(format_version);
  PackedFile file(path, [&](std::string_view line) {
    definitions.define(Words(line));
    if (!definitions.has_end()) head.append(line).push_back('\n');
    return definitions.ranks();
  });
  definitions.require_end(path);
  if (only >= definitions.ranks()) {
    throw InputError("{}: there is no rank {}; the last is {}", path, *only,
                     definitions.ranks() - 1);
  }

  write(head);
  OpenBlock open;
  for (kernel::Rank rank = 0; rank < definitions.ranks(); ++rank) {
    while (rank == only.value_or(rank) && file.read_next(rank, open))
      write(text_of(rank, open));
  }
  write("end\n");
}

}  // namespace tutti::trace

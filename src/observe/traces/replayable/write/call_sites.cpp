#include "observe/traces/replayable/write/call_sites.hpp"

#include <fmt/core.h>

#include "observe/traces/replayable/write/line.hpp"

namespace tutti::trace {

const CallSites::Known& CallSites::find(kernel::CallSite call) {
  const auto [entry, is_new] = by_address_.try_emplace({call.return_address, call.function});
  if (!is_new) return known_[entry->second];

  const std::uint64_t offset = CodeMap::offset_in_file(call.return_address);
  entry->second = by_offset_.try_emplace({offset, call.function}, known_.size()).first->second;
  if (entry->second < known_.size()) return known_[entry->second];

  const std::string_view function = function_name_(call.function);
  return known_.emplace_back(Known{call, fmt::format("call {}", known_.size() + 1),
                                   std::hash<std::string_view>()(function) + offset,
                                   influence_of(function), function == "MPI_Wtime"});
}

std::vector<std::string> CallSites::definitions(bool with_places) const {
  std::vector<std::string> lines;
  for (const Known& each : known_) {
    const kernel::Address address = each.call.return_address;
    const std::string place = with_places ? on_one_line(to_text(code_.locate(address))) : "";
    lines.push_back(fmt::format("site {} {} {} \"{}\"", lines.size() + 1,
                                function_name_(each.call.function),
                                CodeMap::offset_in_file(address), place));
  }
  return lines;
}

}  // namespace tutti::trace

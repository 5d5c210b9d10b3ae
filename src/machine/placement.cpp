#include "machine/placement.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "machine/hostfile.hpp"

namespace tutti::machine {
namespace {

std::uint32_t total_slots(const std::vector<HostfileLine>& lines, const std::string& path) {
  std::uint64_t total = 0;
  for (const HostfileLine& line : lines)
    total += line.slots;
  if (total > max_hosts)
    throw InputError("{}: the hostfile has {} slots; at most {} can run", path, total, max_hosts);
  return total;
}

}  // namespace

Placement Placement::in_turn(std::vector<HostId> list, std::uint32_t ranks) {
  const std::size_t period = list.size();
  list.resize(ranks);
  for (std::size_t rank = period; rank < ranks; ++rank)
    list[rank] = list[rank - period];
  return Placement(std::move(list));
}

Placement Placement::by_default(const Machine& platform, std::optional<std::uint32_t> ranks) {
  std::vector<HostId> list =
      platform.first_hosts(std::min(ranks.value_or(max_hosts), platform.host_count()));
  const std::uint32_t count = ranks.value_or(list.size());
  return in_turn(std::move(list), count);
}

Placement Placement::from_hostfile(const Machine& platform, const std::string& path,
                                   std::optional<std::uint32_t> ranks) {
  const std::vector<HostfileLine> lines = read_hostfile(platform, path);
  const std::uint32_t count = ranks ? *ranks : total_slots(lines, path);
  std::vector<HostId> list;
  for (const HostfileLine& line : lines)
    list.insert(list.end(), std::min<std::size_t>(line.slots, count - list.size()), line.host);
  return in_turn(std::move(list), count);
}

}  // namespace tutti::machine

#include "tools/measure/switches.hpp"

#include <unistd.h>

#include <array>
#include <climits>

namespace tutti::tools {

deploy::Switches switches_of(const machine::Machine& machine) {
  deploy::Switches switches;
  for (machine::HostId host = 0; host < machine.host_count(); ++host) {
    const machine::Enclosures around = machine.enclosures(host);
    if (host == 0 || switches.runs.back().leaf != around.leaf ||
        switches.runs.back().group != around.group)
      switches.runs.push_back({0, around.leaf, around.group});
    ++switches.runs.back().hosts;
  }
  for (const std::uint32_t side : machine.torus_shape())
    switches.torus.push_back(static_cast<int>(side));

  std::array<char, HOST_NAME_MAX + 1> buffer{};
  gethostname(buffer.data(), HOST_NAME_MAX);
  const std::string_view name = buffer.data();
  for (const std::string_view tried : {name.substr(0, name.find('.')), name}) {
    if (const std::optional<machine::HostId> host = machine.find_host(tried))
      switches.own_host = *host;
  }
  return switches;
}

}  // namespace tutti::tools

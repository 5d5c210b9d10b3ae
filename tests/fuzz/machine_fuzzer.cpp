#include "frontends/toml/machine_file.hpp"
#include "input_file.hpp"

using namespace tutti;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    const auto machine = machine::MachineFile(fuzz::input_file(bytes, size)).build({.ranks = 5000});
    const machine::HostId last = machine->host_count() - 1;
    fuzz::require(machine->find_host(machine->host_name(last)) == last);
    machine::Route route;
    machine->route(last / 3, last, route);
    fuzz::require(!route.empty());
    for (const machine::Link& link : {route.front(), route[route.size() / 2], route.back()})
      fuzz::require(link.id < machine->link_count() && !machine->link_name(link.id).empty());
  } catch (const InputError&) {
  }
  return 0;
}

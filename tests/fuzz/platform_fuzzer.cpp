#include "base/input_error.hpp"
#include "frontends/loader/load.hpp"
#include "frontends/smpi/settings.hpp"
#include "input_file.hpp"

using namespace tutti;

namespace {

void check_route(const machine::Machine& platform, machine::HostId from, machine::HostId to) {
  machine::Route route;
  try {
    platform.route(from, to, route);
  } catch (const InputError&) {
    return;
  }
  fuzz::require(!route.empty());
  for (const machine::Link& link : {route.front(), route.back()}) {
    fuzz::require(link.id < platform.link_count() && link.bandwidth > 0 && link.latency >= 0);
    fuzz::require(!platform.link_name(link.id).empty());
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    scenario::Scenario site =
        loader::load_without_ranks({.platform = fuzz::input_file(bytes, size)});
    const machine::Machine& platform = *site.machine;
    const machine::HostId count = platform.host_count();
    std::vector<machine::HostId> hosts = platform.first_hosts(std::min(count, 4U));
    hosts.insert(hosts.end(), {count / 3, count / 2, count - 1});
    smpi::apply_host_settings(platform, hosts, site.model.protocol);
    for (const machine::HostId from : hosts) {
      fuzz::require(platform.find_host(platform.host_name(from)) == from);
      for (const machine::HostId to : hosts)
        check_route(platform, from, to);
    }
  } catch (const InputError&) {
  }
  return 0;
}

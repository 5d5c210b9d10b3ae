// The host's name and id are the simulated host's. The names of all ranks' hosts lead to this
// machine.

#include <netdb.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "os/interposers/entries.hpp"
#include "os/real.hpp"
#include "os/world.hpp"

namespace tutti::os {
namespace {

// An address, since a minimal system has no /etc/hosts to find "localhost" in.
const char* real_name_for(const char* name, int family) {
  if (!world_of_running_rank || !name || !world_of_running_rank->has_host(name)) return name;
  return family == AF_INET6 ? "::1" : "127.0.0.1";
}

// A hash of the name, plus the last number in it. So the nodes of a cluster never get the same.
long id_of_host(std::string name) {
  constexpr const char* digits = "0123456789";
  std::size_t id = 0;
  if (const std::size_t last = name.find_last_of(digits); last != std::string::npos) {
    const std::size_t first = name.find_last_not_of(digits, last) + 1;
    id = std::strtoull(&name[first], nullptr, 10);
    name.replace(first, last + 1 - first, last + 1 - first, '#');
  }
  return static_cast<long>((id + std::hash<std::string>()(name)) & INT32_MAX);
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int gethostname(char* name, std::size_t size) noexcept {
  if (world_of_running_rank == nullptr) return TUTTI_REAL(gethostname)(name, size);
  const std::string host = world_of_running_rank->host_name();
  std::copy_n(host.c_str(), std::min(host.size() + 1, size), name);
  if (host.size() < size) return 0;
  errno = ENAMETOOLONG;
  return -1;
}

TUTTI_INTERPOSER int __gethostname_chk(char* name, std::size_t size, std::size_t room) noexcept {
  return gethostname(name, std::min(size, room));
}

TUTTI_INTERPOSER long gethostid() {
  if (world_of_running_rank == nullptr) return TUTTI_REAL(gethostid)();
  return id_of_host(world_of_running_rank->host_name());
}

TUTTI_INTERPOSER int uname(utsname* names) noexcept {
  const int result = TUTTI_REAL(uname)(names);
  if (world_of_running_rank != nullptr && result == 0)
    gethostname(names->nodename, sizeof names->nodename - 1);
  return result;
}

TUTTI_INTERPOSER int getaddrinfo(const char* name, const char* service, const addrinfo* hints,
                                 addrinfo** addresses) {
  const int family = hints ? hints->ai_family : AF_UNSPEC;
  return TUTTI_REAL(getaddrinfo)(real_name_for(name, family), service, hints, addresses);
}

TUTTI_INTERPOSER int gethostbyname_r(const char* name, hostent* entry, char* text, std::size_t size,
                                     hostent** match, int* error) {
  return TUTTI_REAL(gethostbyname_r)(real_name_for(name, AF_INET), entry, text, size, match, error);
}

TUTTI_INTERPOSER hostent* gethostbyname(const char* name) {
  return look_up<hostent>([=](auto... room) { return gethostbyname_r(name, room..., &h_errno); });
}

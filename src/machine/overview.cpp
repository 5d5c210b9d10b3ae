#include "machine/overview.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::machine {
namespace {

std::string labelled(std::string_view label, std::string_view text) {
  return fmt::format("{:<11}{}\n", label, text);
}

// "A", or "A to B".
template <class Figure, class Format>
std::string spread(const std::vector<HostId>& hosts, Figure figure, Format format) {
  const auto [least, most] = std::ranges::minmax(hosts, {}, figure);
  if (figure(least) == figure(most)) return format(figure(least));
  return fmt::format("{} to {}", format(figure(least)), format(figure(most)));
}

std::string describe_hosts(const Machine& platform) {
  const HostId count = platform.host_count();
  std::string names = quote(platform.host_name(0));
  if (count > 1) names += " to " + quote(platform.host_name(count - 1));

  const std::vector<HostId> kinds = platform.unlike_hosts();
  const auto cores = [&](HostId host) { return platform.host_cores(host); };
  const auto speed = [&](HostId host) { return platform.host_speed(host); };
  const std::string core_speeds = spread(
      kinds, [&](HostId host) { return platform.core_speed(host); },
      [](double factor) { return fmt::format("{:g}", factor); });
  return labelled("hosts", fmt::format("{}: {}", count, names)) +
         labelled("cores",
                  spread(kinds, cores, [](std::uint32_t one) { return std::to_string(one); }) +
                      " in a host") +
         labelled("speed", spread(kinds, speed, format_speed) + " for each core") +
         (core_speeds == "1" ? "" : labelled("core speed", core_speeds + " times this machine's"));
}

// Nothing for a node of which only the cores are known.
std::string describe_inside(const Inside& inside) {
  if (inside.numa_domains == 1 && inside.cores_per_cache == 0 && inside.memory_bandwidth == 0 &&
      inside.nics == 1)
    return "";
  const std::uint32_t sharers =
      std::min(inside.cores_per_cache > 0 ? inside.cores_per_cache : inside.cores,
               inside.cores / inside.numa_domains);
  return labelled("inside",
                  fmt::format("{}, {}, {} to a cache, {}", counted(inside.sockets, "socket"),
                              counted(inside.numa_domains, "memory domain"),
                              counted(sharers, "core"), counted(inside.nics, "NIC"))) +
         labelled("memory", fmt::format("{} at its peak{}; {} of cache for each core",
                                        format_bandwidth(inside.peak_bandwidth()),
                                        inside.memory_bandwidth > 0 ? "" : " (assumed)",
                                        show_bytes(static_cast<std::uint64_t>(inside.cache))));
}

std::string describe_gpus(const Gpus& gpus) {
  if (gpus.count == 0) return "";
  const std::string nvlink =
      gpus.links == GpuLinks::pcie
          ? "no NVLink"
          : fmt::format("{} of NVLink {}", format_bandwidth(gpus.nvlink_bandwidth),
                        gpus.links == GpuLinks::mesh ? "in a mesh" : "to a switch");
  return labelled("GPUs", fmt::format("{} {} in a host, each with {} and {} of PCIe", gpus.count,
                                      gpus.model, nvlink, format_bandwidth(gpus.pcie_bandwidth)));
}

// All the pairs of a big platform would take too long, so they are those of an even sample.
std::string check_routes(const Machine& platform, const std::vector<HostId>& hosts) {
  constexpr std::size_t most_hosts = 128;
  const std::size_t stride = (hosts.size() + most_hosts - 1) / most_hosts;
  Route links;
  std::size_t pairs = 0;
  std::size_t missing = 0;
  std::string example;
  for (std::size_t from = 0; from < hosts.size(); from += stride) {
    for (std::size_t to = 0; to < hosts.size(); to += stride, ++pairs) {
      try {
        links.clear();
        platform.route(hosts[from], hosts[to], links);
      } catch (const InputError& reason) {
        if (missing++ == 0) example = reason.what();
      }
    }
  }
  if (missing == 0)
    return labelled("routes", fmt::format("none is missing of the {} checked", pairs));
  return labelled("routes",
                  fmt::format("{} missing of the {} checked; {}", missing, pairs, example));
}

std::string describe_link(const Machine& platform, const Link& link) {
  if (std::isinf(link.bandwidth))
    return fmt::format("  {:>14} {:>11}  {:<7}  {}\n", "", format_latency(link.latency), "",
                       platform.link_name(link.id));
  return fmt::format("  {:>14} {:>11}  {:<7}  {}\n", format_bandwidth(link.bandwidth),
                     format_latency(link.latency),
                     link.sharing == Sharing::shared ? "shared" : "fatpipe",
                     platform.link_name(link.id));
}

}  // namespace

std::string overview(const Machine& platform, std::span<const HostId> slots) {
  std::string text = labelled("platform", platform.description()) + describe_hosts(platform) +
                     describe_inside(platform.inside(0)) + describe_gpus(platform.gpus());
  text += labelled("links", fmt::format("{}, counting each direction of a duplex one",
                                        platform.declared_link_count()));
  if (const std::size_t profiles = platform.changing_links().size(); profiles > 0)
    text += labelled("profiles", fmt::format("{} on links", profiles));

  std::vector<HostId> hosts(slots.begin(), slots.end());
  std::ranges::sort(hosts);
  hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
  if (!slots.empty())
    text += labelled("hostfile",
                     counted(slots.size(), "slot") + " on " + counted(hosts.size(), "host"));
  if (slots.empty()) hosts = platform.unlike_hosts();
  text += check_routes(platform, hosts);

  std::string_view label = "zones";
  for (const std::string& line : platform.outline())
    text += labelled(std::exchange(label, ""), line);
  return text;
}

std::string describe_binding(const Machine& platform, std::span<const HostId> hosts,
                             std::span<const std::uint32_t> cores) {
  struct Domain {
    std::vector<std::size_t> ranks;
    std::vector<std::uint32_t> cores;
  };
  const Inside& inside = platform.inside(hosts[0]);
  std::map<std::uint32_t, Domain> domains;
  for (std::size_t rank = 0; rank < hosts.size(); ++rank) {
    if (hosts[rank] != hosts[0]) continue;
    Domain& domain = domains[inside.domain_of(cores[rank])];
    domain.ranks.push_back(rank);
    domain.cores.push_back(cores[rank] % inside.cores);
  }
  std::string text = labelled("binding", "on " + quote(platform.host_name(hosts[0])));
  for (const auto& [number, domain] : domains) {
    text += labelled("", fmt::format("socket {0}, domain {1}: rank{2} {3} on core{2} {4}",
                                     inside.socket_of(domain.cores[0]), number,
                                     domain.ranks.size() > 1 ? "s" : "",
                                     fmt::join(domain.ranks, ","), fmt::join(domain.cores, ",")));
  }
  return text;
}

std::string describe_route(const Machine& platform, HostId from, HostId to) {
  Route links;
  platform.route(from, to, links);
  std::string text = labelled("route", fmt::format("from {} to {}", quote(platform.host_name(from)),
                                                   quote(platform.host_name(to))));
  double latency = 0;
  double bandwidth = std::numeric_limits<double>::infinity();
  for (const Link& link : links) {
    text += describe_link(platform, link);
    latency += link.latency;
    bandwidth = std::min(bandwidth, link.bandwidth);
  }
  return text + labelled("latency", format_latency(latency)) +
         labelled("bandwidth", std::isinf(bandwidth) ? "unlimited" : format_bandwidth(bandwidth));
}

}  // namespace tutti::machine

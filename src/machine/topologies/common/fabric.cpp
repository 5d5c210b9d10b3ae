#include "machine/topologies/common/fabric.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::machine {

const Names& FabricRequest::required_names() const {
  if (!names) network.refuse("this topology needs 'names' or 'count' under [nodes]");
  return *names;
}

Counts read_counts(const Entry& list) {
  constexpr std::size_t longest = 32;
  Counts counts;
  for (const Entry& item : list.items()) {
    for (const std::string_view piece : split(item.text(), ','))
      counts.push_back(item.blamed_for([piece] { return to_count(piece); }));
  }
  if (counts.empty() || counts.size() > longest)
    list.refuse(fmt::format("list from 1 to {} numbers", longest));
  return counts;
}

std::vector<std::string> read_names(const Entry& list) {
  std::vector<std::string> names;
  for (const Entry& item : list.items())
    item.parse([&](std::string_view text) { expand_names(text, names); });
  if (names.empty()) list.refuse("list at least one name");
  return names;
}

Paths read_paths(const Entry& network) {
  const std::string routing = network.choose("routing", {"static", "spread", "adaptive", "smpi"});
  if (routing == "spread") return Paths::spread;
  if (routing == "adaptive") return Paths::adaptive;
  return routing == "smpi" ? Paths::smpi : Paths::one;
}

std::optional<std::uint64_t> read_spread(const Entry& network) {
  const std::uint64_t seed = network.parse_or("seed", to_seed, std::uint64_t{1});
  return is_spread(read_paths(network)) ? std::optional(seed) : std::nullopt;
}

void allow_network_keys(const Entry& network, std::vector<std::string> keys) {
  keys.insert(keys.end(), {"topology", "technology", "bandwidth", "latency", "sharing", "routing"});
  network.allow(keys);
}

ShapeReader::ShapeReader(const FabricRequest& request, std::vector<std::string> keys)
    : request_(request), network_(request.network), paths_(read_paths(network_)) {
  if (request.root.has("link"))
    request.root["link"].refuse("this topology makes its own links; change one under [scale.NAME]");
  keys.emplace_back("limiter");
  allow_network_keys(network_, std::move(keys));
  wiring_.cable = {request.nics * network_["bandwidth"].parse(to_bandwidth),
                   network_["latency"].parse(to_latency)};
  wiring_.duplex = network_.choose("sharing", {"duplex", "shared"}) == "duplex";
  if (network_.has("limiter")) wiring_.limiter = network_["limiter"].parse(to_bandwidth);
}

HostId ShapeReader::room_in(const Counts& factors, std::optional<HostId> stated) const {
  const double room = product_of(factors);
  if (room > max_hosts)
    network_.refuse(fmt::format("this shape has {} nodes; at most {} may", room, max_hosts));
  if (stated > room)
    network_.refuse(fmt::format("this shape holds {} nodes, but [nodes] has {}", room, *stated));
  return static_cast<HostId>(room);
}

Groups ShapeReader::groups_of(const Counts& factors) const {
  const HostId in_group = room_in(factors, {});
  const auto count = network_.parse_or("groups", to_count, divided_up(request_.wanted(), in_group));
  const std::uint32_t one_for_each_node = divided_up(in_group, std::max(count - 1, 1U));
  const HostId room = room_in({count, in_group}, request_.stated());
  return {.count = count,
          .cables = network_.parse_or("group_cables", to_count, one_for_each_node),
          .nodes = network_.has("groups") ? request_.stated().value_or(room) : request_.wanted(),
          .room = room};
}

Fabric ShapeReader::build(HostId nodes, const std::vector<std::string>& families,
                          const Make& make) const {
  LinkNumbering numbering;
  const std::string rails = request_.nics > 1 ? fmt::format("{} x ", request_.nics) : "";
  Fabric fabric{.topology = network_.blamed_for([&] { return make(wiring_, numbering); }),
                .nodes = nodes,
                .figures = fmt::format("links of {}{} and {}", rails,
                                       format_bandwidth(wiring_.cable.bandwidth / request_.nics),
                                       format_latency(wiring_.cable.latency))};
  auto family = families.begin();
  int limiters = 0;
  for (const LinkRange& range : numbering.take_ranges()) {
    const bool limits = range.role == LinkRole::limiter;
    fabric.links.add_family(limits ? fmt::format("limiter{}", limiters++) : *family++, range.end,
                            range.role == LinkRole::duplex_cable);
  }
  return fabric;
}

Fabric ShapeReader::build_switched(HostId nodes, HostId room,
                                   const std::vector<std::string>& families,
                                   const Make& make) const {
  Fabric fabric = build(nodes, families, make);
  const LinkSpan ports = fabric.links.find("port").value_or(LinkSpan{});
  const LinkId each = (ports.end - ports.first) / room;
  fabric.links_of = [ports, each](HostId node) {
    std::set<LinkId> ids;
    for (LinkId index = 0; index < each; ++index)
      ids.insert(ports.first + node * each + index);
    return ids;
  };

  LinkFactors factors;
  std::vector<std::string> figures;
  if (network_.has("switch_bandwidth")) {
    const double bandwidth = network_["switch_bandwidth"].parse(to_bandwidth);
    factors.bandwidth = bandwidth / wiring_.cable.bandwidth;
    figures.push_back(format_bandwidth(bandwidth));
  }
  if (network_.has("switch_latency")) {
    if (wiring_.cable.latency == 0)
      network_["switch_latency"].refuse("this needs a 'latency' above zero");
    const double latency = network_["switch_latency"].parse(to_latency);
    factors.latency = latency / wiring_.cable.latency;
    figures.push_back(format_latency(latency));
  }
  if (figures.empty()) return fabric;
  for (std::size_t i = 1; i < families.size(); ++i) {
    if (const std::optional<LinkSpan> span = fabric.links.find(families[i]))
      fabric.links.scale(*span, factors);
  }
  fabric.figures += fmt::format(", {} between switches", fmt::join(figures, " and "));
  return fabric;
}

Cables DeclaredLinks::declare(const Entry& link, std::uint64_t cables) {
  const auto source_of = [&](std::string_view key) -> const Entry& {
    return !link.has(key) && network_.has(key) ? network_ : link;
  };
  const std::string sharing =
      source_of("sharing").choose("sharing", {"duplex", "shared", "fatpipe"});
  const std::uint32_t rails = link.has("bandwidth") ? 1 : nics_;
  const LinkSpec spec = {rails * source_of("bandwidth")["bandwidth"].parse(to_bandwidth),
                         source_of("latency")["latency"].parse(to_latency),
                         sharing == "fatpipe" ? Sharing::fat_pipe : Sharing::shared};
  constexpr std::size_t max_declared_cables = std::size_t{1} << 20;
  cables_ += cables;
  if (cables_ > max_declared_cables)
    link.refuse(fmt::format("at most {} cables may be declared", max_declared_cables));

  const bool duplex = sharing == "duplex";
  const LinkId count = cables * (duplex ? 2 : 1);
  const LinkFamily family = numbering_.links(count, spec);
  for (LinkId index = 0; index < count; ++index)
    by_id_.push_back(family.link(index));
  table_.add_family(link.key(), by_id_.size(), duplex);
  return {family, duplex};
}

std::string DeclaredLinks::figures() const {
  return counted(cables_, "cable");
}

}  // namespace tutti::machine

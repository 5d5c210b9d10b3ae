#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/smpi/xml/properties.hpp"
#include "frontends/smpi/xml/reading.hpp"
#include "machine/names.hpp"

namespace tutti::machine::xml {
namespace {

NamedLink declare_link(const Element& element, std::string_view policy, World& world) {
  // A radio lists several rates. No message may cross it, so they do not matter.
  const bool wireless = policy == "WIFI";
  const LinkSpec spec = {.bandwidth = wireless ? 1 : read_bandwidth(element, "bandwidth"),
                         .latency = element.parse_or("latency", parse_latency, 0.0),
                         .sharing = policy == "FATPIPE" ? Sharing::fat_pipe : Sharing::shared};
  return element.parse("id", [&](std::string_view name) {
    return world.add_link(checked_name(name), spec, policy.ends_with("DUPLEX"), wireless);
  });
}

Link read_own_link(const Element& host_link, const char* attribute, const World& world) {
  const NamedLink named = read_link_reference(host_link, attribute, world);
  if (named.duplex)
    host_link.refuse(attribute, fmt::format("name one half of this link: {0}_UP or {0}_DOWN",
                                            host_link.text(attribute)));
  if (named.wireless) host_link.refuse(attribute, "messages over WIFI links are not supported");
  return named.link;
}

}  // namespace

double read_bandwidth(const Element& element, const char* attribute) {
  const double bandwidth = element.parse(attribute, parse_bandwidth);
  if (bandwidth == 0) element.refuse(attribute, "the bandwidth must be above zero");
  return bandwidth;
}

NamedLink read_link_reference(const Element& element, const char* attribute, const World& world) {
  const std::string_view name = element.text(attribute);
  if (const std::optional<NamedLink> link = world.find_link(name)) return *link;
  element.refuse(attribute, "there is no such link" + offer_near_miss(name, world.link_names()));
}

void read_link(const Element& link, Zone& /*zone*/, Reading& reading) {
  link.allow_attributes({"id", "bandwidth", "latency", "sharing_policy", "bandwidth_file",
                         "latency_file", "state", "state_file"});
  for (const Element& property : link.children())
    pass_over_property(property, reading.remarks);
  const std::string_view policy =
      link.choose("sharing_policy", {"SHARED", "SPLITDUPLEX", "FULLDUPLEX", "FATPIPE", "WIFI"});
  read_link_changes(link, declare_link(link, policy, reading.world), reading);
}

void read_backbone(const Element& backbone, Zone& zone, Reading& reading) {
  backbone.allow_attributes({"id", "bandwidth", "latency"});
  backbone.allow_no_children();
  require_routing(backbone, zone, Routing::star);
  if (zone.backbone) backbone.refuse("a zone has only one backbone");
  zone.backbone = declare_link(backbone, "SHARED", reading.world).link;
}

void read_host_link(const Element& host_link, Zone& zone, Reading& reading) {
  host_link.allow_attributes({"id", "up", "down"});
  host_link.allow_no_children();
  require_routing(host_link, zone, Routing::star);
  const Named host = read_reference(host_link, "id", reading.world);
  if (host.zone || host.point.zone != &zone)
    host_link.refuse("id", fmt::format("name a host of the zone {}", quote(zone.name)));
  Member& member = zone.members[host.point.member];
  if (member.up) host_link.refuse("id", "this host has its links already");
  member.up = read_own_link(host_link, "up", reading.world);
  member.down = read_own_link(host_link, "down", reading.world);
}

}  // namespace tutti::machine::xml

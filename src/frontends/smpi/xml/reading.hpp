#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "frontends/smpi/xml/document.hpp"
#include "machine/build.hpp"
#include "machine/zones/world.hpp"

// The readers of a platform file's elements. Each throws InputError.
namespace tutti::machine::xml {

// What they share.
struct Reading {
  const BuildOptions& options;
  Remarks& remarks;
  World world;
  std::map<std::string, Element, std::less<>> traces;
  // By where the text is and by the initial value, so that many hosts can share one.
  std::map<std::pair<std::string, double>, std::shared_ptr<const Profile>> profiles;
  std::set<const Cluster*> missing_routers;  // of which the user has been warned
  HostId cabinet_hosts = 0;
};

// All that the <platform> declares.
std::shared_ptr<World> read_world(const Element& root, const BuildOptions& options,
                                  Remarks& remarks);

// These declare names.
void read_host(const Element& host, Zone& zone, Reading& reading);
void read_router(const Element& router, Zone& zone, Reading& reading);
void read_peer(const Element& peer, Zone& zone, Reading& reading);
void read_cabinet(const Element& cabinet, Zone& zone, Reading& reading);
void read_cluster(const Element& cluster, Zone& zone, Reading& reading);
void read_link(const Element& link, Zone& zone, Reading& reading);
void read_backbone(const Element& backbone, Zone& zone, Reading& reading);
void read_trace(const Element& trace, Zone& zone, Reading& reading);

// These use names, and so come once all are declared.
void read_route(const Element& route, Zone& zone, Reading& reading);
void read_zone_route(const Element& route, Zone& zone, Reading& reading);
void read_bypass(const Element& bypass, Zone& zone, Reading& reading);
void read_zone_bypass(const Element& bypass, Zone& zone, Reading& reading);
void read_host_link(const Element& host_link, Zone& zone, Reading& reading);
void read_trace_connect(const Element& connection, Zone& zone, Reading& reading);

// Parts of several elements.
NodeKind read_node_kind(const Element& host, Remarks& remarks);
HostNames read_host_names(const Element& cluster);
double read_bandwidth(const Element& element, const char* attribute);  // above zero
void require_routing(const Element& element, const Zone& zone, Routing routing);
Named read_reference(const Element& element, const char* attribute, const World& world);
NamedLink read_link_reference(const Element& element, const char* attribute, const World& world);

// The profiles and the state that an element's attributes give it.
void read_host_changes(const Element& element, HostId host, Reading& reading);
void read_link_changes(const Element& element, const NamedLink& link, Reading& reading);

// The path of the regular file that an attribute names.
std::string find_file(const Element& element, const char* attribute, const BuildOptions& options);

}  // namespace tutti::machine::xml

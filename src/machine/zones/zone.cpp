#include "machine/zones/zone.hpp"

namespace tutti::machine {

MemberId Zone::add(Member member) {
  members.push_back(std::move(member));
  return members.size() - 1;
}

std::string Zone::member_name(MemberId member) const {
  if (!cluster) return members[member].name;
  return member < cluster->host_count() ? cluster->names.name(member) : cluster->router_name;
}

bool Zone::holds(const Zone* other) const {
  while (other && other != this)
    other = other->parent;
  return other == this;
}

void Zone::finish() {
  if (routing != Routing::floyd && routing != Routing::dijkstra) return;
  std::vector<ShortestPaths::Edge> edges(passages.size());
  for (const auto& [ends, index] : declared)
    edges[index] = {ends.first, ends.second, passages[index].links.size()};
  using Ties = ShortestPaths::Ties;
  chains = std::make_unique<ShortestPaths>(
      members.size(), std::move(edges), routing == Routing::floyd ? Ties::floyd : Ties::dijkstra);
}

std::string_view name_of(Routing routing) {
  constexpr std::string_view names[] = {"Full",    "Floyd", "Dijkstra", "Cluster",
                                        "Vivaldi", "Wifi",  "None",     "computed"};
  return names[static_cast<int>(routing)];
}

}  // namespace tutti::machine

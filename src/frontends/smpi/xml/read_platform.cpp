#include <algorithm>
#include <deque>

#include "base/text.hpp"
#include "frontends/smpi/xml/properties.hpp"
#include "frontends/smpi/xml/reading.hpp"
#include "machine/names.hpp"

namespace tutti::machine::xml {
namespace {

constexpr int max_nesting = 64;
constexpr std::size_t max_includes = 4096;

struct ElementKind {
  std::string_view name;
  void (*read)(const Element& element, Zone& zone, Reading& reading);
  bool uses_names = false;
};

constexpr ElementKind element_kinds[] = {
    {"host", read_host},
    {"router", read_router},
    {"link", read_link},
    {"cluster", read_cluster},
    {"cabinet", read_cabinet},
    {"peer", read_peer},
    {"backbone", read_backbone},
    {"trace", read_trace},
    {"route", read_route, true},
    {"zoneRoute", read_zone_route, true},
    {"ASroute", read_zone_route, true},
    {"bypassRoute", read_bypass, true},
    {"bypassZoneRoute", read_zone_bypass, true},
    {"bypassASroute", read_zone_bypass, true},
    {"host_link", read_host_link, true},
    {"trace_connect", read_trace_connect, true},
};

// With what the note calls them.
constexpr std::pair<std::string_view, std::string_view> elements_without_effect[] = {
    {"actor", "actors"},  {"process", "actors"},     {"gpu", "GPUs"},
    {"storage", "disks"}, {"storage_type", "disks"}, {"random", "<random>"},
};

Routing read_routing(const Element& zone) {
  zone.text("routing");
  std::string_view name = zone.choose("routing", {"Full", "Floyd", "Dijkstra", "DijkstraCache",
                                                  "Cluster", "Vivaldi", "Wifi", "None"});
  if (name == "DijkstraCache") name = "Dijkstra";
  for (const Routing routing : {Routing::full, Routing::floyd, Routing::dijkstra, Routing::star,
                                Routing::vivaldi, Routing::wifi})
    if (name == name_of(routing)) return routing;
  return Routing::none;
}

[[noreturn]] void refuse_unknown(const Element& element) {
  std::vector<std::string> names = {"zone", "prop"};
  for (const ElementKind& kind : element_kinds)
    names.emplace_back(kind.name);
  element.refuse("this element does not belong in a zone; " + offer_choices(element.name(), names));
}

// Walks the zones of a file.
class ZoneReader {
 public:
  ZoneReader(const BuildOptions& options, Remarks& remarks) : reading_{options, remarks} {}

  World read_all(const Element& root) {
    for (const Element& child : root.children())
      if (child.name() != "config") read(child, reading_.world.root(), 0);
    if (reading_.world.host_count() == 0)
      root.refuse("it has no hosts; declare a <cluster> or a <host>");
    for (const Postponed& one : postponed_)
      one.kind->read(one.element, *one.zone, reading_);
    try {
      reading_.world.finish();
    } catch (const InputError& error) {
      throw InputError("{}: {}", root.document().path(), error.what());
    }
    return std::move(reading_.world);
  }

 private:
  struct Postponed {
    const ElementKind* kind;
    Element element;
    Zone* zone;
  };

  void read(const Element& element, Zone& zone, int depth) {
    const std::string_view name = element.name();
    if (const auto* kind = std::ranges::find(element_kinds, name, &ElementKind::name);
        kind != std::end(element_kinds)) {
      if (kind->uses_names) return postponed_.push_back({kind, element, &zone});
      return kind->read(element, zone, reading_);
    }
    if (name == "prop") return pass_over_property(element, reading_.remarks);
    for (const auto& [known, label] : elements_without_effect) {
      if (name != known) continue;
      reading_.remarks.without_effect.emplace(label);
      return;
    }
    if (name == "config") element.refuse("it belongs directly in the <platform> of the main file");
    if (name != "zone" && name != "AS" && name != "include") refuse_unknown(element);

    if (depth == max_nesting)
      element.refuse(fmt::format("zones and includes may be nested at most {} deep", max_nesting));
    if (name == "include") return read_include(element, zone, depth + 1);
    read_zone(element, zone, depth + 1);
  }

  void read_children(const Element& parent, Zone& zone, int depth) {
    for (const Element& child : parent.children())
      read(child, zone, depth);
  }

  void read_zone(const Element& element, Zone& parent, int depth) {
    element.allow_attributes({"id", "routing"});
    const Routing routing = read_routing(element);
    Zone* zone = element.parse("id", [&](std::string_view name) {
      return &reading_.world.add_zone(parent, checked_name(name), routing);
    });
    read_children(element, *zone, depth);
  }

  // The file holds one element, or a <platform> around several.
  void read_include(const Element& include, Zone& zone, int depth) {
    include.allow_attributes({"file"});
    const std::string path = find_file(include, "file", reading_.options);
    const auto is_same = [&](const Document& document) { return document.path() == path; };
    if (std::ranges::any_of(included_, is_same))
      include.refuse("file", "this file is included twice");
    if (included_.size() == max_includes)
      include.refuse(fmt::format("at most {} files may be included", max_includes));

    const Element root = included_.emplace_back(path).root();
    if (root.name() == "platform")
      read_children(root, zone, depth);
    else
      read(root, zone, depth);
    read_children(include, zone, depth);
  }

  Reading reading_;
  std::vector<Postponed> postponed_;
  std::deque<Document> included_;
};

}  // namespace

void require_routing(const Element& element, const Zone& zone, Routing routing) {
  if (zone.routing != routing)
    element.refuse(fmt::format("it belongs in a zone with routing=\"{}\", not {}", name_of(routing),
                               name_of(zone.routing)));
}

std::shared_ptr<World> read_world(const Element& root, const BuildOptions& options,
                                  Remarks& remarks) {
  return std::make_shared<World>(ZoneReader(options, remarks).read_all(root));
}

}  // namespace tutti::machine::xml

#include <algorithm>
#include <set>
#include <vector>

#include "base/units.hpp"
#include "frontends/toml/node_file.hpp"

// hwloc's XML is a tree of <object type="...">. Its versions 1 to 3 differ in the names of some
// types and in where memory hangs, but in all of them a core lies inside its caches and its socket,
// and names its nearest memory in `nodeset`.
namespace tutti::machine {
namespace {

bool has_type(pugi::xml_node object, std::string_view type) {
  return object.attribute("type").value() == type;
}

// Memory that serves as a cache lies beyond the memory controller, so it is left out.
bool is_data_cache(pugi::xml_node object) {
  constexpr int for_instructions = 2;
  return object.attribute("cache_size") &&
         object.attribute("cache_type").as_int() != for_instructions &&
         object.attribute("subtype").value() != std::string_view("MemorySideCache");
}

// Counts the parts of a node that hold its cores.
class PartCounter final : public pugi::xml_tree_walker {
 public:
  // Where hwloc found no cores, each processing unit is one.
  bool for_each(pugi::xml_node& object) override {
    constexpr int deepest = 64;
    if (depth() > deepest) throw InputError("its elements nest more than {} deep", deepest);
    if (has_type(object, "PU")) add_unit(object);
    return true;
  }

  FoundKeys keys() const {
    if (cores_.empty()) throw InputError("it has no processor; write one with: lstopo node.xml");
    const std::size_t domains = domains_.size() / sockets_.size() * sockets_.size();
    FoundKeys found = {{"cores", std::to_string(cores_.size())},
                       {"sockets", std::to_string(sockets_.size())},
                       {"numa_domains", std::to_string(domains)}};
    if (last_caches_.empty()) return found;
    found.push_back({"cores_per_cache", std::to_string(cores_.size() / last_caches_.size())});
    std::int64_t bytes = 0;
    for (const pugi::xml_node cache : caches_)
      bytes += std::clamp(cache.attribute("cache_size").as_llong(), 0LL, 1LL << 36);
    if (bytes > 0) found.push_back({"cache", format_bytes(bytes / std::ssize(cores_))});
    return found;
  }

 private:
  void add_unit(pugi::xml_node unit) {
    pugi::xml_node core = unit;
    pugi::xml_node socket;
    pugi::xml_node last_cache;
    for (pugi::xml_node around = unit.parent(); around; around = around.parent()) {
      if (has_type(around, "Core")) core = around;
      if (has_type(around, "Package") || has_type(around, "Socket")) socket = around;
      if (is_data_cache(around)) caches_.insert(last_cache = around);
    }
    cores_.insert(core);
    sockets_.insert(socket);
    domains_.emplace(socket, unit.attribute("nodeset").value());
    if (last_cache) last_caches_.insert(last_cache);
  }

  std::set<pugi::xml_node> cores_;
  std::set<pugi::xml_node> sockets_;
  std::set<std::pair<pugi::xml_node, std::string>> domains_;
  std::set<pugi::xml_node> caches_;
  std::set<pugi::xml_node> last_caches_;
};

}  // namespace

FoundKeys read_lstopo(const pugi::xml_document& document) {
  PartCounter counter;
  document.child("topology").traverse(counter);
  return counter.keys();
}

}  // namespace tutti::machine

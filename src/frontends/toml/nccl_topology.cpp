// NCCL's topology XML is the PCI tree of one node. A dump also has an element for each GPU, NVLink
// and port of a NIC. The files that clouds hand out have only the tree, with each device's class.

#include <map>

#include "frontends/toml/node_file.hpp"
#include "machine/figures.hpp"

namespace tutti::machine {
namespace {

bool has_prefix(pugi::xml_node element, const char* attribute, std::string_view prefix) {
  return std::string_view(element.attribute(attribute).value()).starts_with(prefix);
}

// In bytes per second, of the narrowest link on the way to the processor; 0 if none says.
double pcie_bandwidth_of(pugi::xml_node device) {
  double least = 0;
  for (; device.name() == std::string_view("pci"); device = device.parent()) {
    const double transfers = 1e9 * device.attribute("link_speed").as_double();
    const double coding = transfers < 8e9 ? 8.0 / 10 : 128.0 / 130;
    const double bandwidth = transfers * coding / 8 * device.attribute("link_width").as_uint();
    if (bandwidth > 0 && (least == 0 || bandwidth < least)) least = bandwidth;
  }
  return least;
}

// By the PCI device's number, or else by the generation. Null if it is none that Tutti knows.
const char* model_of_gpu(pugi::xml_node device) {
  const std::map<unsigned, const char*> by_device{{0x20b0, "A100"},  {0x20b2, "A100"},
                                                  {0x2330, "H100"},  {0x2335, "H200"},
                                                  {0x2342, "GH200"}, {0x2901, "B200"}};
  const std::map<unsigned, const char*> by_generation{{80, "A100"}, {90, "H100"}, {100, "B200"}};
  if (const auto found = by_device.find(device.attribute("device").as_uint());
      found != by_device.end())
    return found->second;
  const auto found = by_generation.find(device.child("gpu").attribute("sm").as_uint());
  return found != by_generation.end() ? found->second : nullptr;
}

class DeviceFinder final : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& element) override {
    constexpr int deepest = 64;
    if (depth() > deepest) throw InputError("its elements nest more than {} deep", deepest);
    const std::string_view name = element.name();
    if (name == "pci" && (has_prefix(element, "class", "0x03") || element.child("gpu")))
      gpus_.push_back(element);
    if (name == "pci" && has_prefix(element, "class", "0x02")) ++nics_;
    if (name == "net") ++ports_[element.attribute("speed").as_uint()];
    return true;
  }

  FoundKeys keys() const {
    if (gpus_.empty())
      throw InputError(
          "it has no GPU; NCCL writes its topology if NCCL_TOPO_DUMP_FILE names a file");
    const pugi::xml_node first = gpus_.front();
    FoundKeys found{{"count", std::to_string(gpus_.size())}};
    if (const char* model = model_of_gpu(first)) found.push_back({"model", model});
    if (const double pcie = pcie_bandwidth_of(first); pcie > 0 && !first.child("gpu").child("c2c"))
      found.push_back({"pcie_bandwidth", bandwidth_text(pcie)});
    if (const pugi::xml_node gpu = first.child("gpu")) add_nvlinks(gpu, found);

    // Slower ports serve the storage or the management.
    const unsigned nics = ports_.empty() ? nics_ : ports_.rbegin()->second;
    if (nics > 0) found.push_back({"nics", std::to_string(nics), "nodes"});
    if (!ports_.empty() && ports_.rbegin()->first > 0)
      found.push_back({"bandwidth", fmt::format("{}Mb/s", ports_.rbegin()->first), "network"});
    return found;
  }

 private:
  static void add_nvlinks(pugi::xml_node gpu, FoundKeys& found) {
    const unsigned generation = gpu.attribute("sm").as_uint();
    if (generation > 0) found.push_back({"capability", fmt::format("{:.1f}", generation / 10.0)});
    double to_switches = 0;
    double to_gpus = 0;
    for (const pugi::xml_node link : gpu.children("nvlink")) {
      if (has_prefix(link, "tclass", "0x0680")) to_switches += link.attribute("count").as_uint();
      if (has_prefix(link, "tclass", "0x03")) to_gpus += link.attribute("count").as_uint();
    }
    found.push_back({"links", to_switches > 0 ? "switch" : to_gpus > 0 ? "mesh" : "pcie"});
    const double links = to_switches > 0 ? to_switches : to_gpus;
    const double each = generation >= 100 ? 50e9 : 25e9;
    if (links > 0) found.push_back({"nvlink_bandwidth", bandwidth_text(links * each)});
  }

  std::vector<pugi::xml_node> gpus_;
  unsigned nics_ = 0;
  std::map<unsigned, unsigned> ports_;  // how many have each speed, in Mb/s
};

}  // namespace

FoundKeys read_nccl_topology(const pugi::xml_document& document) {
  DeviceFinder finder;
  document.child("system").traverse(finder);
  return finder.keys();
}

}  // namespace tutti::machine

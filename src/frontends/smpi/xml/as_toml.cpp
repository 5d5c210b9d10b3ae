#include "frontends/smpi/xml/as_toml.hpp"

#include "frontends/toml/machine_file.hpp"
#include "machine/figures.hpp"

namespace tutti::machine {
namespace {

Value checked_hardware(const std::string& name) {
  const MachineFile file(name);
  file.build();
  return file.hardware();
}

void adjust_figures(Value& table, std::string_view bandwidth_key, std::string_view latency_key,
                    const AdjustLink& adjust) {
  if (!table.find(bandwidth_key)) return;
  const bool has_latency = table.find(latency_key) != nullptr;
  double bandwidth = to_bandwidth(table[bandwidth_key].text);
  double latency = has_latency ? to_latency(table[latency_key].text) : 0;
  adjust(bandwidth, latency);
  table[bandwidth_key].text = bandwidth_text(bandwidth);
  if (!has_latency) return;
  table[latency_key].kind = Value::Kind::string;  // a zero needs no quotes
  table[latency_key].text = latency_text(latency);
}

void adjust_links(Value& root, const AdjustLink& adjust) {
  Value& network = root["network"];
  if (root.find("link")) {
    for (Value& link : root["link"].items) {
      for (const std::string_view key : {"bandwidth", "latency"})
        if (!link.find(key)) link[key] = network[key];
      adjust_figures(link, "bandwidth", "latency", adjust);
    }
    network.erase("bandwidth");
    network.erase("latency");
  }
  adjust_figures(network, "bandwidth", "latency", adjust);
  adjust_figures(network, "backbone_bandwidth", "backbone_latency", adjust);
  adjust_figures(network, "switch_bandwidth", {}, adjust);
  adjust_figures(network, "limiter", {}, adjust);
}

}  // namespace

std::string as_toml(const std::string& skeleton, const AdjustLink& adjust) {
  Value root = is_machine_file(skeleton) ? checked_hardware(skeleton) : xml::write_toml(skeleton);
  if (adjust) adjust_links(root, adjust);
  return toml::to_text(root);
}

std::string toml_source(const std::string& name) {
  return is_machine_file(name) ? machine_text(name) : as_toml(name);
}

}  // namespace tutti::machine

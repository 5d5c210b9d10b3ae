#include "frontends/toml/read_gpus.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/toml/sources.hpp"
#include "machine/figures.hpp"

namespace tutti::machine::toml {
namespace {

std::string in_case(std::string text, int (*convert)(int)) {
  for (char& letter : text)
    letter = static_cast<char>(convert(static_cast<unsigned char>(letter)));
  return text;
}

void read_figures(const Entry& table, Gpus& gpus) {
  const auto to_memory = [](std::string_view text) -> std::uint64_t { return parse_bytes(text); };
  const auto to_capability = [](std::string_view text) {
    return static_cast<int>(std::lround(10 * parse_between(text, 7, 20)));
  };
  gpus.capability = table.parse_or("capability", to_capability, gpus.capability);
  gpus.memory = table.parse_or("memory", to_memory, gpus.memory);
  gpus.memory_bandwidth = table.parse_or("memory_bandwidth", to_bandwidth, gpus.memory_bandwidth);
  gpus.speed = table.parse_or("speed", to_speed, gpus.speed);
  gpus.nvlink_bandwidth = table.parse_or("nvlink_bandwidth", to_bandwidth, gpus.nvlink_bandwidth);
  gpus.pcie_bandwidth = table.parse_or("pcie_bandwidth", to_bandwidth, gpus.pcie_bandwidth);
}

}  // namespace

Value read_gpu_model(const Entry& table) {
  const Entry name = table["model"];
  Value file = read_source(gpu_models(), {"GPU", in_case(name.text(), std::tolower), name.place()});
  if (const Entry keys(file); keys.has("like")) {
    Value other = read_source(gpu_models(), {"GPU", keys["like"].text(), keys["like"].place()});
    for (const Value& figure : file["gpus"].items)
      other["gpus"][figure.key] = figure;
    return other;
  }
  return file;
}

Gpus read_gpus(const Entry& platform, std::uint32_t nics) {
  if (!platform.has("gpus")) return {};
  const Entry table = platform["gpus"];
  table.allow({"model", "count", "links", "nccl_topology", "capability", "memory",
               "memory_bandwidth", "speed", "nvlink_bandwidth", "pcie_bandwidth"});
  Gpus gpus{.count = table["count"].parse(to_count),
            .model = in_case(table["model"].text(), std::toupper)};
  if (gpus.count > most_gpus)
    table["count"].refuse(fmt::format("count those of one node, which has at most {}", most_gpus));
  const std::vector<std::string> links = {"switch", "mesh", "pcie"};
  gpus.links =
      static_cast<GpuLinks>(std::ranges::find(links, table.choose("links", links)) - links.begin());
  const Value model = read_gpu_model(table);
  read_figures(Entry(model)["gpus"], gpus);
  read_figures(table, gpus);
  const double nic =
      platform.table("network").parse_or("bandwidth", to_bandwidth, gpus.pcie_bandwidth);
  gpus.rail_bandwidth = nic * nics / gpus.rails(nics);
  return gpus;
}

}  // namespace tutti::machine::toml

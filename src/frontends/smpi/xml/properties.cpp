#include "frontends/smpi/xml/properties.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::machine::xml {
namespace {

Setting read_property(const Element& property) {
  if (property.name() != "prop") property.refuse("only <prop> belongs here");
  property.allow_attributes({"id", "value"});
  property.allow_no_children();
  return {std::string(property.text("id")), std::string(property.text("value")), property.place()};
}

void note_property(const Setting& property, Remarks& remarks) {
  const bool is_of_power = property.key.find("watt") != std::string::npos;
  remarks.without_effect.emplace(is_of_power ? quote(property.key) : "properties");
}

std::vector<Power> parse_wattages(std::string_view text, std::size_t speeds) {
  std::vector<Power> powers;
  for (const std::string_view state : split(text, ',')) {
    std::vector<double> watts;
    for (const std::string_view figure : split(state, ':'))
      watts.push_back(parse_between(figure, 0, 1e9));
    if (watts.size() != 2 && watts.size() != 3)
      throw InputError("write IDLE:BUSY or IDLE:BASE:BUSY in watts");
    powers.push_back({watts.front(), watts.back()});
    if (watts.size() == 3) powers.back().base = watts[1];
  }
  if (powers.size() != speeds) {
    throw InputError("it has {} for {}", counted(powers.size(), "state"), counted(speeds, "speed"));
  }
  return powers;
}

// SMPI reads it only for its energy plugin, so a fault in it keeps no platform from running.
std::vector<Power> read_wattages(const Setting& property, std::size_t speeds, Remarks& remarks) {
  try {
    return parse_wattages(property.value, speeds);
  } catch (const InputError& error) {
    const auto is_alike = [&](const std::string& one) { return one.ends_with(error.what()); };
    if (std::ranges::none_of(remarks.warnings, is_alike)) {
      remarks.warnings.push_back(fmt::format("{}: {} {} is left out of the energy: {}",
                                             property.place, property.key, quote(property.value),
                                             error.what()));
    }
    return {};
  }
}

}  // namespace

std::vector<Setting> read_config(const Element& platform) {
  std::vector<Setting> settings;
  for (const Element& config : platform.children()) {
    if (config.name() != "config") continue;
    config.allow_attributes({"id"});
    for (const Element& property : config.children())
      settings.push_back(read_property(property));
  }
  return settings;
}

HostProperties read_host_properties(const Element& host, std::size_t speeds, Remarks& remarks) {
  HostProperties properties;
  for (const Element& child : host.children()) {
    if (child.name() == "disk" || child.name() == "mount") {
      remarks.without_effect.emplace("disks");
      continue;
    }
    Setting property = read_property(child);
    if (property.key == "smpi/os" || property.key == "smpi/ois" || property.key == "smpi/or")
      properties.settings.push_back(std::move(property));
    else if (property.key == "wattage_per_state")
      properties.powers = read_wattages(property, speeds, remarks);
    else
      note_property(property, remarks);
  }
  return properties;
}

void pass_over_property(const Element& property, Remarks& remarks) {
  note_property(read_property(property), remarks);
}

}  // namespace tutti::machine::xml

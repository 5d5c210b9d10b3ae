#include "frontends/smpi/xml/properties.hpp"

namespace tutti::machine::xml {
namespace {

Setting read_property(const Element& property) {
  if (property.name() != "prop") property.refuse("only <prop> belongs here");
  property.allow_attributes({"id", "value"});
  property.allow_no_children();
  return {std::string(property.text("id")), std::string(property.text("value")), property.place()};
}

void note_property(const Setting& property, Remarks& remarks) {
  const bool energy = property.key.find("watt") != std::string::npos;
  remarks.without_effect.emplace(energy ? "energy" : "properties");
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

std::vector<Setting> read_host_settings(const Element& host, Remarks& remarks) {
  std::vector<Setting> settings;
  for (const Element& child : host.children()) {
    if (child.name() == "disk" || child.name() == "mount") {
      remarks.without_effect.emplace("disks");
      continue;
    }
    Setting property = read_property(child);
    if (property.key == "smpi/os" || property.key == "smpi/ois" || property.key == "smpi/or")
      settings.push_back(std::move(property));
    else
      note_property(property, remarks);
  }
  return settings;
}

void pass_over_property(const Element& property, Remarks& remarks) {
  note_property(read_property(property), remarks);
}

}  // namespace tutti::machine::xml

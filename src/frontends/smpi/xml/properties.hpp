#pragma once

#include <vector>

#include "frontends/smpi/xml/document.hpp"
#include "machine/build.hpp"
#include "machine/power.hpp"

// The <prop> elements of a platform file.
namespace tutti::machine::xml {

// Those of each <config>, in order.
std::vector<Setting> read_config(const Element& platform);

// What the children of a host or cluster say.
struct HostProperties {
  std::vector<Setting> settings;  // those that bear on its ranks
  std::vector<Power> powers;      // one for each of its speeds, or none
};

// Notes the other properties, and the disks.
HostProperties read_host_properties(const Element& host, std::size_t speeds, Remarks& remarks);

// A <prop> of a zone or link, where none has an effect.
void pass_over_property(const Element& property, Remarks& remarks);

}  // namespace tutti::machine::xml

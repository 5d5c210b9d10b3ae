#pragma once

#include <vector>

#include "frontends/smpi/xml/document.hpp"
#include "machine/build.hpp"

// The <prop> elements of a platform file.
namespace tutti::machine::xml {

// Those of each <config>, in order.
std::vector<Setting> read_config(const Element& platform);

// The children of a host or cluster. Gives the properties that bear on its ranks, and notes the
// others and the disks.
std::vector<Setting> read_host_settings(const Element& host, Remarks& remarks);

// A <prop> of a zone or link, where none has an effect.
void pass_over_property(const Element& property, Remarks& remarks);

}  // namespace tutti::machine::xml

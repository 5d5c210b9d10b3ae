#pragma once

#include "network/model.hpp"
#include "frontends/smpi/given.hpp"

namespace tutti::smpi {

// The network model that the settings name, with their changes to it. Throws InputError.
network::Model read_wires(GivenSettings& given, platform::Remarks& remarks);

}  // namespace tutti::smpi

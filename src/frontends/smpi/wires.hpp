#pragma once

#include "frontends/smpi/given.hpp"
#include "network/model.hpp"

namespace tutti::smpi {

// The network model that the settings name, with their changes to it. Throws InputError.
network::Model read_wires(GivenSettings& given, machine::Remarks& remarks);

}  // namespace tutti::smpi

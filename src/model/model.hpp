#pragma once

#include <string>
#include <utility>
#include <vector>

#include "kernel/protocol.hpp"
#include "network/model.hpp"

namespace tutti::model {

// Names and values, as the summary and the reports list them.
using Listing = std::vector<std::pair<std::string, std::string>>;

// What messages cost: all that the network and the kernel need to know of it.
struct Model {
  std::string name;
  network::Model network;
  kernel::Protocol protocol;
  std::string selector;  // the rules that choose algorithms, unless the user names others
  Listing parameters;
};

}  // namespace tutti::model

#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "kernel/protocol.hpp"
#include "network/model.hpp"

namespace tutti::model {

// Names and values, as the summary and the reports list them.
using Listing = std::vector<std::pair<std::string, std::string>>;

// How far a prediction of communication can be trusted.
struct Trust {
  std::optional<double> median_error;  // as a fraction; none if nobody has measured it
  std::string source;  // completes "the error to expect is 30%, ..." or stands alone
};

// What the network's model does not say of GPUs.
struct Gpus {
  sim::Time launch = 0;            // the host's time to queue one operation
  sim::Time kernel_start = 0;      // the least time of one item
  sim::Time collective_start = 0;  // of one that communicates
  bool ll128_between_nodes = true;
};

// What messages cost: all that the network and the kernel need to know of it.
struct Model {
  std::string name;
  network::Model network;
  kernel::Protocol protocol;
  std::string selector;  // the rules that choose algorithms, unless the user names others
  Listing parameters;
  std::optional<Trust> trust;  // none for a model that only claims to equal another simulator's
  Gpus gpu;
};

}  // namespace tutti::model

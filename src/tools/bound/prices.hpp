#pragma once

// Give each link any price for a byte. The links can earn only so much in a second, and the data
// must pay at least so much on their way. The ratio is a time that no algorithm can beat.

#include "tools/bound/route_graph.hpp"

namespace tutti::tools::bound {

// For nodes that must receive so many bytes each. If `twice`, they must also send that many, except
// for one node, which does neither.
double least_time_to_deliver(const RouteGraph& graph, std::span<const double> received, bool twice);

// For one byte from each rank to each other.
double least_time_to_exchange(const RouteGraph& graph);

}  // namespace tutti::tools::bound

#pragma once

#include "tools/bound/route_graph.hpp"

namespace tutti::tools::bound {

// Each node has so many bytes, and each of the `sinks` needs them all. Whatever lies behind a cut
// must cross it, so this gives the seconds that the tightest cut takes. The search for it is that
// of ForestColl (Zhao et al., arXiv 2402.06787): a maximum flow to each sink.
double tightest_cut(const RouteGraph& graph, std::span<const double> supplies,
                    std::span<const RouteGraph::Vertex> sinks);

// For one byte from each rank to each other, the seconds across the worst of some likely cuts.
double tightest_parting(const RouteGraph& graph);

}  // namespace tutti::tools::bound

#pragma once

#include "machine/zones/zone.hpp"

namespace tutti::machine {

// The links that no file declares.
struct ImplicitLinks {
  Link loopback;  // from a host to itself, where its zone has nothing else
  Link distance;  // stands for the delay between two coordinates
};

// Appends the route between two hosts, through whatever zones. Throws NoRoute with the reason
// alone, or InputError with the fault of a passage on the way.
void find_route(Point from, Point to, const ImplicitLinks& implicit, Route& links);

}  // namespace tutti::machine

#pragma once

#include <span>
#include <vector>

#include "coll/language/layout.hpp"
#include "coll/registry/collectives.hpp"
#include "deploy/settings.hpp"
#include "pmpi/collective_call.hpp"
#include "pmpi/library.hpp"

namespace tutti::deploy {

using pmpi::CollectiveCall;
using pmpi::Form;
using pmpi::Handle;
using pmpi::real;

// What a rank can do for a collective that outlasts its call. All ranks must take a call or none,
// so the job can do only what each of them can.
struct Abilities {
  bool progress = false;         // it goes on while the rank is in any other call of MPI
  bool uneven_requests = false;  // no binding looks inside the request of a v or w form
};

// The ranks of MPI_COMM_WORLD. After MPI_Init they tell each other where they run, and so no later
// choice of an algorithm needs a message.
class World {
 public:
  // Collective. Throws InputError if the ranks' settings differ.
  World(const Settings& settings, Abilities own);

  int rank() const { return rank_; }
  int size() const { return static_cast<int>(places_.size()); }
  const Abilities& abilities() const { return abilities_; }

  coll::Layout lay_out(std::span<const int> members) const;

 private:
  int rank_ = 0;
  Abilities abilities_;
  std::vector<coll::Place> places_;
  std::vector<int> torus_;
};

}  // namespace tutti::deploy

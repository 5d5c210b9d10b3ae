#pragma once

#include "coll/stored/stored_schedule.hpp"
#include "tools/synthesize/timetable.hpp"

namespace tutti::tools::synthesis {

// How the ways of the chunks are found.
struct Routing {
  int chunks = 1;  // of each rank's share
  bool floods = false;
  int patience = 0;  // if it packs: the higher, the deeper its trees may be

  auto operator<=>(const Routing&) const = default;  // NOLINT(modernize-use-nullptr)
};

// One call to synthesise.
class Problem {
 public:
  Problem(const scenario::Scenario& scenario, coll::Collective collective, int root,
          coll::Count bytes);

  const Overlay& overlay() const { return overlay_; }

  // The bytes that one rank spreads, gathers or sends to another.
  double share() const;

  double usual_pace() const;
  double usual_latency() const;

  // For one chunk of each share.
  double least_work() const { return least_work_; }
  bool has_trees() const;

  // Throws InputError if the platform lacks routes.
  Transport transport(Routing routing);

  // Gives each rank the steps of a transport that has its timetable.
  coll::stored::StoredSchedule schedule(const Transport& transport, Routing routing, int lag) const;

 private:
  std::vector<Tree> trees(Routing routing, double chunk_bytes) const;
  void add_chunks(Transport& transport, Routing routing);
  void add_pairs(Transport& transport, Routing routing);

  coll::Collective collective_;
  int ranks_;
  int root_;
  coll::Count bytes_;
  double least_work_ = 0;
  Overlay overlay_;
  std::vector<Neighbors> phases_;  // inwards if it reduces, then outwards if it spreads
};

}  // namespace tutti::tools::synthesis

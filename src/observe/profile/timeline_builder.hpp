#pragma once

#include <optional>
#include <span>
#include <vector>

#include "observe/history/listener.hpp"
#include "observe/history/path_tree.hpp"
#include "observe/profile/cell_grid.hpp"

namespace tutti::observe {

// Keeps every span while there are few, and turns to cells when there are more.
class TimelineBuilder {
 public:
  explicit TimelineBuilder(int ranks);

  void add_span(int rank, Activity activity, SiteId site, sim::Time begin, sim::Time end);
  void add_message(const Message& message, sim::Time arrived);
  void add_visit(const Timeline::Visit& visit);

  // `grain` is that of the legs. `places` has each site's index in the profile, or -1.
  Timeline build(sim::Time end, std::span<const PathTree::Leg> critical_path, sim::Time grain,
                 std::span<const int> places) const;

 private:
  struct Span {
    sim::Time begin = 0;
    sim::Time end = 0;
    int rank = 0;
    SiteId site = no_site;
    Activity activity = Activity::computing;
  };

  // A list that is all there, or else empty.
  template <class Item, std::size_t most>
  struct Few {
    std::vector<Item> items;
    std::size_t offered = 0;

    void add(const Item& item) {
      if (++offered <= most) items.push_back(item);
      if (offered == most + 1) items = {};
    }
  };

  void turn_to_cells();

  int ranks_;
  std::vector<Span> spans_;
  std::vector<std::size_t> latest_;  // by rank: where its last span is, plus one
  Few<Timeline::Message, 20'000> messages_;
  Few<Timeline::Visit, 10'000> visits_;
  std::optional<CellGrid> grid_;
};

}  // namespace tutti::observe

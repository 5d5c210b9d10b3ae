#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "observe/traces/dated/otf2_draft.hpp"

namespace tutti::observe::otf2 {

// Reads a draft rank by rank, though it may be larger than memory.
class Draft {
 public:
  struct Region {
    State::Kind kind = State::computation;
    const char* name = nullptr;
  };

  // It sorts parts of the file in place. Throws std::runtime_error.
  explicit Draft(int descriptor);

  const Footer& footer() const { return footer_; }
  const char* host_of(kernel::Rank rank) const { return hosts_[rank]; }
  std::span<const Region> regions() const { return regions_; }

  // In the order of time.
  void read_records(kernel::Rank rank, const std::function<void(const Record&)>& use) const;

 private:
  void read_names(const char* text);

  Footer footer_;
  std::vector<std::span<Record>> runs_;  // each is sorted by rank
  std::vector<const char*> hosts_;
  std::vector<Region> regions_;
};

}  // namespace tutti::observe::otf2

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <utility>

#include "api/mpi/window/command.hpp"
#include "api/mpi/window/modes.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::mpi {

// One rank's part of a window.
struct Segment {
  void* base = nullptr;
  std::int64_t bytes = 0;
  std::int64_t unit = 1;  // of displacements
};

// The memory that a rank lets others reach. No other rank knows where it is, or how large.
class ExposedMemory {
 public:
  ExposedMemory(Flavor flavor, const Segment& segment) : flavor_(flavor), segment_(segment) {}

  Flavor flavor() const { return flavor_; }
  const Segment& segment() const { return segment_; }

  void attach(const void* base, std::int64_t bytes);
  void detach(const void* base);

  // The address of the command's displacement. Nothing if the command reaches outside.
  std::optional<kernel::Address> find(const Command& command) const;

 private:
  using Range = std::pair<kernel::Address, kernel::Address>;  // its start and its end

  void require_dynamic() const;
  bool overlaps_attached(Range range) const;

  Flavor flavor_;
  Segment segment_;
  std::multiset<Range> attached_;
};

}  // namespace tutti::mpi

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "os/fibers/modules/globals.hpp"

namespace tutti::os {

// What variables hold before any constructor has run, from which each rank's are made.
class FirstValues {
 public:
  // Takes the values that they have now.
  void add(const Variables& variables);
  void add(const RanksPointer& pointer) { pointers_.push_back(pointer); }

  bool holds(std::uint64_t address) const;
  std::uint64_t bytes() const { return bytes_.size(); }

  // `shift` leads from the original to the rank's variables. Pages of zeros are not written.
  void write(int rank, std::uint64_t shift) const;
  void clear(std::uint64_t shift) const;

 private:
  std::vector<Range> ranges_;
  std::vector<Range> parts_;  // those that are kept, one after another, in `bytes_`
  std::vector<std::byte> bytes_;
  std::vector<RanksPointer> pointers_;
};

}  // namespace tutti::os

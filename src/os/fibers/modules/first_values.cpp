#include "os/fibers/modules/first_values.hpp"

#include <algorithm>
#include <cstring>

namespace tutti::os {

void FirstValues::add(const Variables& variables) {
  ranges_.push_back(variables.range);
  const std::uint64_t end = variables.range.begin + variables.initialised;
  for (std::uint64_t begin = variables.range.begin; begin < end;) {
    const Range part{begin, std::min(end, round_down(begin, page_size) + page_size) - begin};
    begin = part.end();
    if (part.size == page_size && is_zero_page(part.begin)) continue;
    bytes_.insert(bytes_.end(), at_address(part.begin), at_address(part.end()));
    if (!parts_.empty() && parts_.back().end() == part.begin)
      parts_.back().size += part.size;
    else
      parts_.push_back(part);
  }
}

bool FirstValues::holds(std::uint64_t address) const {
  return std::ranges::any_of(ranges_, [=](Range range) { return range.holds(address); });
}

void FirstValues::write(int rank, std::uint64_t shift) const {
  const std::byte* next = bytes_.data();
  for (const Range& part : parts_) {
    populate({part.begin + shift, part.size});
    std::memcpy(at_address(part.begin + shift), next, part.size);
    next += part.size;
  }
  for (const RanksPointer& pointer : pointers_)
    pointer.set(rank, shift);
}

void FirstValues::clear(std::uint64_t shift) const {
  for (const Range& range : ranges_)
    std::memset(at_address(range.begin + shift), 0, range.size);
}

}  // namespace tutti::os

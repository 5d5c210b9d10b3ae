#include "api/mpi/misuse/claims.hpp"

#include <algorithm>
#include <bit>

namespace tutti::mpi {

void Claims::add(Holder holder, const Footprint& footprint, Use use, const Culprit& call) {
  for (const Interval& bytes : footprint.intervals()) {
    Shelf& shelf = shelves_[{use, std::bit_ceil(bytes.size())}];
    const auto [place, is_new] = shelf.try_emplace({bytes.begin, bytes.end, holder}, call);
    if (is_new) held_[holder].emplace_back(&shelf, place);
  }
}

void Claims::release(Holder holder) {
  const auto held = held_.extract(holder);
  if (!held) return;
  for (const auto& [shelf, place] : held.mapped())
    shelf->erase(place);
}

void Claims::clear() {
  shelves_.clear();
  held_.clear();
}

std::optional<Claim> Claims::conflict(const Footprint& footprint, Use use) const {
  for (const auto& [label, shelf] : shelves_) {
    const auto [their_use, greatest_size] = label;
    if (shelf.empty() || !use.conflicts_with(their_use)) continue;
    for (const Interval& ours : footprint.intervals()) {
      const std::uint64_t earliest = ours.begin - std::min(ours.begin, greatest_size - 1);
      for (auto each = shelf.lower_bound({earliest, 0, 0}); each != shelf.end(); ++each) {
        const auto [begin, end, holder] = each->first;
        if (begin >= ours.end) break;
        if (end > ours.begin)
          return Claim{
              {std::max(begin, ours.begin), std::min(end, ours.end)}, their_use, each->second};
      }
    }
  }
  return std::nullopt;
}

std::vector<Claim> Claims::all() const {
  std::vector<Claim> claims;
  for (const auto& [label, shelf] : shelves_) {
    for (const auto& [place, call] : shelf)
      claims.push_back({{std::get<0>(place), std::get<1>(place)}, label.first, call});
  }
  return claims;
}

}  // namespace tutti::mpi

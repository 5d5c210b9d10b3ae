#include "coll/stored/hazards.hpp"

namespace tutti::coll::stored {

Hazards::Runs::iterator Hazards::cut(Area area, Count offset) {
  const auto next = runs_.lower_bound({area, offset});
  if (next != runs_.end() && next->first == std::pair(area, offset)) return next;
  const bool is_inside = next != runs_.begin() && std::prev(next)->first.first == area;
  return runs_.emplace_hint(next, std::pair(area, offset),
                            is_inside ? std::prev(next)->second : Uses{});
}

void Hazards::visit(Buffers buffers, const auto& action) {
  for (const Buffer buffer : buffers) {
    const auto end = cut(buffer.area, buffer.offset + buffer.count);
    for (auto run = cut(buffer.area, buffer.offset); run != end; ++run)
      action(run->second);
  }
}

std::vector<Hazards::User> Hazards::before(Buffers reads, Buffers writes) {
  std::vector<User> users;
  visit(reads, [&](const Uses& uses) {
    if (uses.writer) users.push_back(*uses.writer);
  });
  visit(writes, [&](const Uses& uses) {
    if (uses.writer) users.push_back(*uses.writer);
    users.insert(users.end(), uses.readers.begin(), uses.readers.end());
  });
  return users;
}

void Hazards::note(User user, Buffers reads, Buffers writes) {
  visit(reads, [&](Uses& uses) { uses.readers.push_back(user); });
  visit(writes, [&](Uses& uses) { uses = {user}; });
}

}  // namespace tutti::coll::stored

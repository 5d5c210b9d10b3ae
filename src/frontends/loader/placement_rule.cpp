#include "frontends/loader/placement_rule.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "machine/draw.hpp"
#include "scenario/options.hpp"

namespace tutti::loader {
namespace {

using Slots = PlacementRule::Slots;

// std::shuffle may differ from one library to the next.
void shuffle_slots(Slots& slots, std::uint64_t seed, std::uint32_t round) {
  for (std::uint32_t left = slots.size(); left > 1; --left)
    std::swap(slots[left - 1], slots[machine::draw(seed, round, left) % left]);
}

// First one slot of each host, then a second of each that has one, and so on.
void deal_slots(Slots& slots) {
  std::map<machine::HostId, std::size_t> seen;
  std::vector<Slots> rounds;
  for (const machine::HostId host : slots) {
    const std::size_t round = seen[host]++;
    if (round == rounds.size()) rounds.emplace_back();
    rounds[round].push_back(host);
  }
  slots.clear();
  for (const Slots& round : rounds)
    slots.insert(slots.end(), round.begin(), round.end());
}

template <class Room>
Slots fill_in_turn(const Slots& hosts, std::size_t wanted, Room room) {
  Slots slots;
  for (const machine::HostId host : hosts)
    slots.insert(slots.end(), std::min<std::size_t>(room(host), wanted - slots.size()), host);
  return slots;
}

template <class Room>
Slots fill_in_rounds(Slots hosts, std::size_t wanted, Room room) {
  Slots slots;
  for (std::uint32_t taken = 1; !hosts.empty() && slots.size() < wanted; ++taken) {
    slots.insert(slots.end(), hosts.begin(), hosts.end());
    std::erase_if(hosts, [&](machine::HostId host) { return room(host) == taken; });
  }
  slots.resize(std::min(slots.size(), wanted));
  return slots;
}

}  // namespace

PlacementRule::PlacementRule(std::string_view text) {
  constexpr std::string_view seeded = "random:";
  const std::optional<std::uint64_t> seed =
      text.starts_with(seeded) ? parse_whole_number(text.substr(seeded.size())) : std::nullopt;
  if (text == "round-robin") {
    kind_ = Kind::round_robin;
  } else if (text == "random" || seed) {
    kind_ = Kind::random;
    seed_ = seed.value_or(seed_);
  } else if (text != "block") {
    throw InputError("--placement {}: {}", quote(text),
                     offer_choices(text, {"block", "round-robin", "random", "random:SEED"}));
  }
}

Slots PlacementRule::take_slots(const machine::Machine& platform, std::uint32_t ranks,
                                std::uint32_t per_host) const {
  const std::uint32_t wanted = ranks > 0 ? ranks : scenario::most_ranks + 1;
  const auto room = [&](machine::HostId host) {
    return per_host > 0 ? per_host : platform.host_cores(host);
  };
  const machine::HostId all = platform.host_count();
  Slots hosts = platform.first_hosts(kind_ == Kind::random ? all : std::min(wanted, all));
  if (kind_ == Kind::round_robin) return fill_in_rounds(std::move(hosts), wanted, room);

  if (kind_ == Kind::random) shuffle_slots(hosts, seed_, 0);
  Slots slots = fill_in_turn(hosts, wanted, room);
  arrange(slots);
  return slots;
}

void PlacementRule::arrange(Slots& slots) const {
  if (kind_ == Kind::round_robin) deal_slots(slots);
  if (kind_ == Kind::random) shuffle_slots(slots, seed_, 1);
}

}  // namespace tutti::loader

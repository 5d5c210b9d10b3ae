#include "coll/stored/stored_algorithm.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/registry/call_size.hpp"
#include "coll/stored/player.hpp"

namespace tutti::coll {
namespace {

using stored::StoredSchedule;

// Something that a schedule asks of a call.
struct Demand {
  bool (*is_met)(const StoredSchedule&, const Call&);
  std::string (*text)(const StoredSchedule&);  // empty if every call meets it
};

bool has_equal_blocks(const Blocks& blocks) {
  for (int block = 1; blocks.listed() && block < blocks.size(); ++block) {
    if (blocks[block].count != blocks[0].count) return false;
  }
  return blocks.size() == 0 || blocks.count() % blocks.size() == 0;
}

std::optional<Collective> uneven_form(Collective collective) {
  if (collective == Collective::allgather) return Collective::allgatherv;
  if (collective == Collective::reduce_scatter_block) return Collective::reduce_scatter;
  return std::nullopt;
}

std::string sizes_of(const StoredSchedule& one) {
  const std::string least = show_count(one.least_bytes);
  if (one.most_bytes < stored::most_bytes)
    return fmt::format("a size of {} to {} bytes", least, show_count(one.most_bytes));
  return one.least_bytes > 0 ? fmt::format("a size of at least {} bytes", least) : "";
}

constexpr std::array<Demand, 7> demands{{
    {[](const StoredSchedule& one, const Call& call) { return call.peers.size() == one.size(); },
     [](const StoredSchedule& one) { return counted(one.size(), "rank"); }},
    {[](const StoredSchedule& one, const Call& call) {
       return call.root == one.root || !traits_of(one.collective).has(Traits::rooted);
     },
     [](const StoredSchedule& one) {
       return traits_of(one.collective).has(Traits::rooted) ? fmt::format("the root {}", one.root)
                                                            : "";
     }},
    {[](const StoredSchedule&, const Call& call) { return has_equal_blocks(telling_blocks(call)); },
     [](const StoredSchedule& one) -> std::string {
       return uneven_form(one.collective) ? "equal blocks" : "";
     }},
    {[](const StoredSchedule& one, const Call& call) {
       return block_bytes(call) >= one.least_bytes && block_bytes(call) <= one.most_bytes;
     },
     sizes_of},
    {[](const StoredSchedule& one, const Call& call) {
       return one.properties.takes_any_count || call.collective == Collective::barrier ||
              telling_blocks(call)[0].count % one.chunks == 0;
     },
     [](const StoredSchedule& one) -> std::string {
       if (one.properties.takes_any_count) return "";
       return fmt::format("a multiple of {} {}", show_count(one.chunks),
                          traits_of(one.collective).has(Traits::reduces) ? "elements" : "bytes");
     }},
    {[](const StoredSchedule& one, const Call& call) {
       return call.commutative || !one.properties.needs_commutative;
     },
     [](const StoredSchedule& one) {
       return std::string(one.properties.needs_commutative ? needs::commutative.what : "");
     }},
    {[](const StoredSchedule& one, const Call& call) {
       return call.associative || !one.properties.needs_associative;
     },
     [](const StoredSchedule& one) {
       return std::string(one.properties.needs_associative ? needs::associative.what : "");
     }},
}};

bool meets(const StoredSchedule& schedule, const Call& call, std::size_t count) {
  return std::all_of(demands.begin(), demands.begin() + count,
                     [&](const Demand& demand) { return demand.is_met(schedule, call); });
}

// One and the same schedule must meet this demand and those before it.
template <std::size_t last>
bool is_met_up_to(const Call& call, const Choice& choice) {
  return std::ranges::any_of(choice.algorithm->stored->schedules(),
                             [&](const auto& one) { return meets(*one, call, last + 1); });
}

constexpr std::array<decltype(Restriction::holds), demands.size()> demand_tests{
    is_met_up_to<0>, is_met_up_to<1>, is_met_up_to<2>, is_met_up_to<3>,
    is_met_up_to<4>, is_met_up_to<5>, is_met_up_to<6>};

std::string list_of(const StoredAlgorithm::Schedules& schedules, std::string_view separator,
                    std::string (*text_of)(const StoredSchedule&)) {
  std::vector<std::string> seen{""};
  std::string list;
  for (const auto& schedule : schedules) {
    const std::string text = text_of(*schedule);
    if (std::ranges::count(seen, text) == 0)
      list.append(list.empty() ? "" : separator).append(text);
    seen.push_back(text);
  }
  return list;
}

}  // namespace

Algorithm StoredAlgorithm::entry_for(Schedules schedules) {
  const auto made = std::make_shared<StoredAlgorithm>();
  made->schedules_ = std::move(schedules);
  const StoredSchedule& first = *made->schedules_.front();
  const auto keep = [&](std::string text) -> std::string_view {
    return made->texts_.emplace_back(std::move(text));
  };
  const auto path_of = [](const StoredSchedule& one) { return one.path; };
  const auto cost_of = [](const StoredSchedule& one) { return counted(one.messages(), "message"); };

  Algorithm entry{.collectives = {first.collective},
                  .name = first.name,
                  .idea = keep("Read from " + list_of(made->schedules_, ", ", path_of) + "."),
                  .cost = keep(list_of(made->schedules_, " or ", cost_of)),
                  .stored = made};
  if (const auto uneven = uneven_form(first.collective)) entry.collectives.push_back(*uneven);
  for (std::size_t demand = 0; demand < demands.size(); ++demand) {
    std::string text = list_of(made->schedules_, " or ", demands[demand].text);
    if (!text.empty()) entry.restrictions.push_back({keep(std::move(text)), demand_tests[demand]});
  }
  return entry;
}

Schedule StoredAlgorithm::play(const Call& call) const {
  const auto misfit = [&](const auto& one) {
    if (!meets(*one, call, demands.size())) return HUGE_VAL;
    return std::abs(std::log((1.0 + one->bytes) / (1.0 + block_bytes(call))));
  };
  return stored::play(*std::ranges::min(schedules_, {}, misfit), call);
}

}  // namespace tutti::coll

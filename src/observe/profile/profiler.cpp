#include "observe/profile/profiler.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

namespace tutti::observe {
namespace {

constexpr std::size_t most_sites = 1000;
constexpr std::size_t longest_place = 300;

// The end of a place has its file and line, and a template's name can be pages long.
std::string shortened_place(const std::string& place) {
  if (place.size() <= longest_place) return place;
  constexpr std::size_t half = longest_place / 2;
  return place.substr(0, half) + "..." + place.substr(place.size() - half);
}

// A compiler may make several calls of one in the source.
struct SourceSites {
  std::vector<SiteProfile> profiles{1};  // the first is for `no_site`
  std::vector<std::size_t> of_site{0};
};

SourceSites profile_sites(const Sites& sites, std::span<const PathTree::Leg> legs, int ranks,
                          const Names& names) {
  SourceSites source;
  std::map<std::pair<std::uint32_t, std::string>, std::size_t> indices;
  for (SiteId site = no_site + 1; site < sites.size(); ++site) {
    const kernel::CallSite call = sites[site].call;
    const std::string place = names.place(call.return_address);
    const auto [entry, is_new] = indices.try_emplace({call.function, place}, indices.size() + 1);
    if (is_new) source.profiles.push_back({names.function(call.function), shortened_place(place)});
    source.of_site.push_back(entry->second);
  }
  for (SiteId site = 0; site < sites.size(); ++site) {
    SiteProfile& profile = source.profiles[source.of_site[site]];
    profile.calls += sites[site].calls;
    profile.mean += sites[site].picoseconds / sim::second / ranks;
    profile.memory.seconds += sites[site].memory.seconds / ranks;
    profile.memory.bytes += sites[site].memory.bytes / ranks;
  }
  for (const PathTree::Leg& leg : legs) {
    SiteProfile& profile = source.profiles[source.of_site[leg.site]];
    part_of(profile.critical, leg.activity) += sim::to_seconds(leg.duration);
  }
  return source;
}

std::vector<SiteProfile> add_up_by_function(std::span<const SiteProfile> sites) {
  std::map<std::string, SiteProfile> sums;
  for (const SiteProfile& site : sites) {
    if (site.function.empty()) continue;
    SiteProfile& sum = sums.try_emplace(site.function, SiteProfile{site.function}).first->second;
    sum.calls += site.calls;
    sum.critical += site.critical;
    sum.mean += site.mean;
    sum.memory.seconds += site.memory.seconds;
    sum.memory.bytes += site.memory.bytes;
  }
  std::vector<SiteProfile> functions;
  functions.reserve(sums.size());
  for (const auto& [name, sum] : sums)
    functions.push_back(sum);
  std::ranges::stable_sort(functions, std::greater(), [](const SiteProfile& function) {
    return function.mean.transferring + function.mean.waiting;
  });
  return functions;
}

std::vector<std::size_t> most_critical(std::span<const SiteProfile> sites) {
  std::vector<std::size_t> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  if (sites.front().mean.total() == 0) order.erase(order.begin());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t site) {
    return std::pair(sites[site].critical.total(), sites[site].mean.total());
  });
  order.resize(std::min(order.size(), most_sites));
  return order;
}

}  // namespace

Profiler::Profiler(HistoryBuilder& history_builder, const machine::Machine& platform,
                   std::span<const machine::HostId> hosts)
    : history_builder_(history_builder),
      ranks_(static_cast<int>(hosts.size())),
      timeline_(ranks_),
      traffic_(platform, hosts),
      rank_times_(ranks_),
      regions_(ranks_) {
  history_builder.add(*this);
}

void Profiler::began(kernel::Rank rank, State state, sim::Time time) {
  if (state.kind == State::region) regions_.begin(rank, state.id, time);
}

void Profiler::ended(kernel::Rank rank, State state, sim::Time time) {
  if (state.kind == State::region) timeline_.add_visit(regions_.end(rank, time));
}

void Profiler::arrived(const Message& message, kernel::RequestId /*request*/, sim::Time time) {
  timeline_.add_message(message, time);
}

void Profiler::spent(kernel::Rank rank, Activity activity, SiteId site, sim::Time begin,
                     sim::Time end) {
  timeline_.add_span(rank, activity, site, begin, end);
  rank_times_.spend(rank, activity, end - begin);
  regions_.spend(rank, activity, end - begin);
}

void Profiler::joined(kernel::Rank rank, kernel::RequestId request,
                      const kernel::CollectivePart& part, std::string_view name, sim::Time time) {
  collectives_.join(rank, request, part, name, time);
}

void Profiler::parted(kernel::RequestId request, sim::Time time) {
  collectives_.part(request, time);
}

Profile Profiler::profile(const Names& names) {
  Profile profile{.ranks = ranks_, .predicted = sim::to_seconds(history_builder_.end())};
  const std::vector<PathTree::Leg> legs = history_builder_.critical_legs();
  const auto [sites, of_site] = profile_sites(history_builder_.sites(), legs, ranks_, names);
  for (const SiteProfile& site : sites) {
    profile.mean += site.mean;
    profile.critical += site.critical;
  }
  profile.functions = add_up_by_function(sites);

  std::vector<int> listed_at(sites.size(), -1);
  for (const std::size_t site : most_critical(sites)) {
    listed_at[site] = static_cast<int>(profile.sites.size());
    profile.sites.push_back(sites[site]);
  }
  std::vector<int> places(of_site.size());
  std::ranges::transform(of_site, places.begin(), [&](std::size_t at) { return listed_at[at]; });

  profile.timeline =
      timeline_.build(history_builder_.end(), legs, history_builder_.grain_of_legs(), places);
  profile.slow_ranks = rank_times_.slow_ranks(history_builder_.end());
  profile.regions = regions_.profiles(history_builder_.regions());
  collectives_.add_to(profile);
  profile.matrix = traffic_.matrix();
  profile.links = traffic_.links(profile.predicted);
  return profile;
}

}  // namespace tutti::observe

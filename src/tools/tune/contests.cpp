#include "tools/tune/contests.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "base/input_error.hpp"
#include "coll/registry/notation.hpp"

namespace tutti::tools::tune {
namespace {

constexpr coll::Count usual_smallest = 8;
constexpr coll::Count usual_largest = 16 << 20;
constexpr coll::Count usual_largest_buffer = 64 << 20;

// Those that were named, or else all that the format can tune.
std::set<coll::Collective> collectives_of(const TuneOptions& options, const Format& format) {
  std::set<coll::Collective> tunable;
  std::vector<std::string> names;
  for (const coll::Collective collective : coll::all_collectives()) {
    if (!format.covers(collective)) continue;
    tunable.insert(collective);
    names.emplace_back(name_of(collective));
  }
  std::set<coll::Collective> named;
  for (const std::string& name : options.collectives) {
    if (!tunable.contains(*named.insert(coll::parse_collective(name)).first)) {
      throw InputError("the format {} has no choice to make for {}; {}", options.terms.format, name,
                       offer_choices("", names));
    }
  }
  return named.empty() ? tunable : named;
}

coll::Count largest_block(coll::Collective collective, int ranks, bool on_gpus) {
  const auto is_divided = [](coll::Extent extent) {
    return extent == coll::Extent::each_rank || extent == coll::Extent::each_rank_at_root;
  };
  const coll::Traits& traits = traits_of(collective);
  const coll::Count scale = on_gpus ? 64 : 1;
  if (!is_divided(traits.input) && !is_divided(traits.output)) return scale * usual_largest;
  const auto blocks = static_cast<coll::Count>(std::bit_ceil(static_cast<unsigned>(ranks)));
  return scale * std::min(usual_largest, usual_largest_buffer / blocks);
}

// Steps are wider where each costs more, and where one rule must serve all sizes anyway.
std::vector<coll::Count> ladder_of(const TuneOptions& options, const Format& format,
                                   coll::Collective collective, int ranks) {
  constexpr int few_ranks = 32;
  if (collective == coll::Collective::barrier) return {0};
  const int step = !format.can_test_size(collective) ? 32 : ranks <= few_ranks ? 2 : 4;
  const coll::Count largest = options.max_size.value_or(std::max(
      largest_block(collective, ranks, options.terms.on_gpus), options.min_size.value_or(0)));
  const coll::Count smallest = options.min_size.value_or(std::min(usual_smallest, largest));

  std::vector<coll::Count> sizes;
  for (coll::Count bytes = smallest; bytes < largest; bytes *= step) {
    sizes.push_back(bytes);
    bytes = static_cast<coll::Count>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
  }
  sizes.push_back(largest);
  return sizes;
}

bool is_wanted(const Profile::Entry& entry, const TuneOptions& options, const Format& format) {
  const coll::Count bytes = entry.use.bytes;
  return entry.commutative && (entry.blocking || format.serves_nonblocking()) &&
         (options.ranks.empty() || std::ranges::count(options.ranks, entry.ranks) > 0) &&
         bytes >= options.min_size.value_or(0) && bytes <= options.max_size.value_or(endless);
}

}  // namespace

std::vector<scenario::Options> clusters_of(const TuneOptions& options, int ranks) {
  scenario::Options cluster = options.cluster;
  cluster.ranks = ranks;
  if (options.platforms.empty()) return {cluster};
  std::vector<scenario::Options> clusters;
  for (const std::string& platform : options.platforms) {
    cluster.platform = platform;
    clusters.push_back(cluster);
  }
  return clusters;
}

std::vector<Contest> contests_of(const TuneOptions& options, const Format& format) {
  std::vector<Contest> contests;
  for (const coll::Collective collective : collectives_of(options, format)) {
    for (const int ranks : std::set(options.ranks.begin(), options.ranks.end())) {
      contests.push_back({.collective = collective,
                          .clusters = clusters_of(options, ranks),
                          .terms = options.terms,
                          .sizes = ladder_of(options, format, collective, ranks),
                          .open_below = !options.min_size,
                          .open_above = !options.max_size});
    }
  }
  return contests;
}

std::vector<Contest> contests_of(const TuneOptions& options, const Format& format,
                                 const Profile& profile) {
  const std::set<coll::Collective> collectives = collectives_of(options, format);
  std::map<std::pair<coll::Collective, int>, std::vector<Use>> uses;
  const coll::Library library(options.terms.plugins);
  for (const Profile::Entry& entry : profile.entries) {
    if (!collectives.contains(entry.collective) || !is_wanted(entry, options, format)) continue;
    // One from a plugin that was not given is refused before any work.
    parse_choice(library, entry.collective, entry.use.algorithm);
    uses[{entry.collective, entry.ranks}].push_back(entry.use);
  }

  std::vector<Contest> contests;
  for (const auto& [kind, calls] : uses) {
    std::set<coll::Count> sizes;
    for (const Use& use : calls)
      sizes.insert(use.bytes);
    contests.push_back({.collective = kind.first,
                        .clusters = clusters_of(options, kind.second),
                        .terms = options.terms,
                        .sizes = {sizes.begin(), sizes.end()},
                        .uses = calls});
  }
  return contests;
}

}  // namespace tutti::tools::tune

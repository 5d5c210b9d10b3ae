#include "deploy/world.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <unordered_map>

#include "base/input_error.hpp"

namespace tutti::deploy {
namespace {

// What a rank tells the others. Names travel as their hashes.
struct Introduction {
  std::uint64_t digest;
  std::uint64_t node;
  std::uint64_t leaf;
  std::uint64_t group;
  std::int64_t host;  // of the platform, or -1
  Abilities abilities;
};

Introduction introduce(const Settings& settings, Abilities abilities) {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);

  // Slurm names the switches above a node from the top down: "core.rack3.node17".
  const char* const address = std::getenv("SLURM_TOPOLOGY_ADDR");
  const auto above = [](std::string_view path) { return path.substr(0, path.rfind('.') + 1); };
  const std::string_view leaf = above(address ? address : "");
  const std::string_view group = above(leaf.substr(0, leaf.size() - 1));

  const std::hash<std::string_view> hash;
  return {hash(settings.digest), hash(name.data()),          hash(leaf),
          hash(group),           settings.switches.own_host, abilities};
}

// From 0, in the order of first appearance.
std::vector<std::uint32_t> number(const std::vector<Introduction>& all,
                                  std::uint64_t Introduction::*level) {
  std::unordered_map<std::uint64_t, std::uint32_t> known;
  std::vector<std::uint32_t> numbers;
  numbers.reserve(all.size());
  for (const Introduction& one : all)
    numbers.push_back(known.try_emplace(one.*level, known.size()).first->second);
  return numbers;
}

std::vector<coll::Place> places_by_slurm(const std::vector<Introduction>& all) {
  const std::vector<std::uint32_t> nodes = number(all, &Introduction::node);
  const std::vector<std::uint32_t> leaves = number(all, &Introduction::leaf);
  const std::vector<std::uint32_t> groups = number(all, &Introduction::group);
  std::vector<coll::Place> places(all.size());
  for (std::size_t rank = 0; rank < all.size(); ++rank)
    places[rank] = {nodes[rank], leaves[rank], groups[rank]};
  return places;
}

// Unless the platform has all the nodes' names, they are taken to be its first hosts.
std::vector<coll::Place> places_on_platform(const std::vector<Introduction>& all,
                                            const Switches& switches) {
  std::vector<coll::Place> hosts;
  for (const Switches::Run& run : switches.runs) {
    for (std::uint32_t index = 0; index < run.hosts; ++index)
      hosts.push_back({static_cast<std::uint32_t>(hosts.size()), run.leaf, run.group});
  }
  const bool by_name = std::ranges::all_of(all, [](auto& one) { return one.host >= 0; });
  const std::vector<std::uint32_t> nodes = number(all, &Introduction::node);
  if (const std::size_t count = std::ranges::max(nodes) + 1; !by_name && count > hosts.size())
    throw InputError("the job has {} nodes, and the platform only {}", count, hosts.size());
  std::vector<coll::Place> places(all.size());
  for (std::size_t rank = 0; rank < all.size(); ++rank)
    places[rank] = hosts.at(by_name ? all[rank].host : nodes[rank]);
  return places;
}

}  // namespace

World::World(const Settings& settings, Abilities own)
    : abilities_(own), torus_(settings.switches.torus) {
  int size = 0;
  real.MPI_Comm_rank(real.MPI_COMM_WORLD, &rank_);
  real.MPI_Comm_size(real.MPI_COMM_WORLD, &size);
  const Introduction mine = introduce(settings, own);
  std::vector<Introduction> all(size);
  real.MPI_Allgather(&mine, sizeof mine, real.MPI_BYTE, all.data(), sizeof mine, real.MPI_BYTE,
                     real.MPI_COMM_WORLD);

  for (int rank = 0; rank < size; ++rank) {
    if (all[rank].digest != all[0].digest) {
      throw InputError(
          "ranks 0 and {} have different options, rules or plugins; all must make the same choices",
          rank);
    }
    abilities_.progress &= all[rank].abilities.progress;
    abilities_.uneven_requests &= all[rank].abilities.uneven_requests;
  }
  places_ = settings.switches.runs.empty() ? places_by_slurm(all)
                                           : places_on_platform(all, settings.switches);
}

coll::Layout World::lay_out(std::span<const int> members) const {
  std::vector<coll::Place> places;
  places.reserve(members.size());
  bool is_torus =
      std::reduce(torus_.begin(), torus_.end(), 1L, std::multiplies()) == std::ssize(members);
  for (const int member : members) {
    is_torus = is_torus && places_[member].node == places.size();
    places.push_back(places_[member]);
  }
  return coll::Layout(places, is_torus ? torus_ : std::vector<int>());
}

}  // namespace tutti::deploy

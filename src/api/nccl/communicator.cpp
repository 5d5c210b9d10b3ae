#include "api/nccl/communicator.hpp"

#include <fmt/core.h>

#include "api/cuda/host.hpp"
#include "exec/executor.hpp"

namespace tutti::nccl {
namespace {

std::vector<kernel::Rank> ranks_at(const std::vector<std::int32_t>& places) {
  std::vector<kernel::Rank> ranks(places.size());
  std::ranges::transform(places, ranks.begin(), Team::rank_at);
  return ranks;
}

}  // namespace

std::shared_ptr<const Team> Team::take(kernel::GroupId group, kernel::ContextId context) {
  static auto& teams = *new std::map<kernel::GroupId, std::weak_ptr<const Team>>;
  kernel::Port& port = cuda::port();
  std::shared_ptr<const Team> team = teams[group].lock();
  if (!team) {
    std::vector<std::int32_t> places(port.group_size(group));
    port.read_group(group, places);
    team.reset(new Team(places, context), [group](const Team* unused) {
      teams.erase(group);
      delete unused;
    });
    teams[group] = team;
  }
  port.drop_group(group);
  return team;
}

Team::Team(const std::vector<std::int32_t>& places, kernel::ContextId context)
    : context_(context),
      ranks_(ranks_at(places)),
      surroundings_(cuda::host->job.executor().lay_out(ranks_), {}, false) {
  std::map<std::pair<int, int>, int> users;
  for (int member = 0; member < std::ssize(places); ++member) {
    const int gpu = places[member] % gpus_in_place;
    gpus_.push_back(static_cast<std::int8_t>(gpu));
    const int node = surroundings_.layout().nodes().part_of(member);
    const int first = users.try_emplace({node, gpu}, member).first->second;
    if (first != member && fault_.empty()) {
      fault_ = fmt::format("members {} and {} both have GPU {} of {}; see cudaSetDevice", first,
                           member, gpu, cuda::host->job.host_name(ranks_[member]));
    }
  }
}

}  // namespace tutti::nccl

#include "api/mpi/comm/control.hpp"

#include <vector>

#include "api/mpi/process.hpp"

namespace tutti::mpi {
namespace {

kernel::Region region_of_bytes(std::span<const std::byte> data) {
  return {reinterpret_cast<kernel::Address>(data.data()), data.size()};
}

}  // namespace

void ControlChannel::send_bytes(std::span<const std::byte> data, int to) const {
  wait(comm_.process().port().post(kernel::Send{
      .to = comm_.world_rank(to),
      .envelope = {kernel::collective_context(comm_.context()), comm_.rank(), tag_},
      .data = region_of_bytes(data),
      .mode = kernel::SendMode::buffered,
      .control = true,
  }));
}

kernel::RequestId ControlChannel::post_receive(std::span<std::byte> data, int from) const {
  return comm_.process().port().post(kernel::Receive{
      .envelope = {kernel::collective_context(comm_.context()), from, tag_},
      .data = region_of_bytes(data),
      .from = comm_.world_source(from),
  });
}

std::optional<kernel::Outcome> ControlChannel::probe() const {
  return comm_.process().port().test_probe(
      {kernel::collective_context(comm_.context()), kernel::any_source, tag_});
}

void ControlChannel::wait(kernel::RequestId request) const {
  comm_.process().port().finish({&request, 1}, {});
}

Ref<const Group> take_shared_group(Process& process, kernel::GroupId id) {
  kernel::Port& port = process.port();
  Ref<const Group> group =
      process.job().groups().find_or_make(GroupCache::Recipe::shared, {id}, [&] {
        std::vector<kernel::Rank> members(port.group_size(id));
        port.read_group(id, members);
        return Group::of(std::move(members));
      });
  port.drop_group(id);
  return group;
}

}  // namespace tutti::mpi

#include "drivers/replay/collectives.hpp"

#include "coll/inter/schedules.hpp"
#include "exec/collective_note.hpp"

namespace tutti::drivers {

const coll::Layout& PlacedGroup::layout() const {
  if (!layout_) layout_ = executor_.lay_out(members_);
  return *layout_;
}

ReplayedCollective::ReplayedCollective(exec::Executor& executor, const PlacedGroup& group,
                                       const trace::action::CollectiveCall& details,
                                       std::int32_t sequence, std::span<const std::int8_t> gpus)
    : group_(group), topology_(details.topology) {
  coll::Call call = details.call;
  call.surroundings = this;
  call.on_gpus = !gpus.empty();
  coll::Chooser& chooser = executor.chooser();
  const coll::Plan& plan =
      details.boundary > 0 ? coll::plan_between_groups(call.collective)
      : details.algorithm.empty()
          ? chooser.plan(call)
          : chooser.plan(call, chooser.choice(call.collective, details.algorithm));
  if (call.peers.me() == 0 && !details.control) executor.count_call(plan, call);

  const exec::Channel channel{&group, kernel::collective_context(details.context), sequence,
                              details.control, gpus};
  coll::Schedule schedule = details.boundary > 0
                                ? coll::between_groups(call, details.boundary, chooser)
                                : plan.schedule(call);
  exec::note_collective(executor.port(), plan, call, channel);
  request_ = run_.emplace(executor, call, std::move(schedule), channel, nullptr).start();
}

}  // namespace tutti::drivers

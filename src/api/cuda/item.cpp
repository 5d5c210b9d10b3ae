#include "api/cuda/item.hpp"

#include <utility>

#include "api/cuda/host.hpp"

namespace tutti::cuda {
namespace {

struct TimedPlan {
  std::vector<kernel::Send> costs;
  std::function<void()> effect;
};

class TimedOperation final : public Operation {
 public:
  explicit TimedOperation(std::shared_ptr<const TimedPlan> plan) : plan_(std::move(plan)) {}

  void take_step(int step, Requests& awaited) override {
    if (step > 0) return plan_->effect();
    for (const kernel::Send& cost : plan_->costs)
      awaited.push_back(port().post(cost));
  }

 private:
  std::shared_ptr<const TimedPlan> plan_;
};

}  // namespace

void Item::follow(const ItemRef& earlier) {
  if (!is_pending(earlier)) return;
  earlier->followers_.push_back(shared_from_this());
  ++missing_;
}

void Item::release() {
  if (--missing_ == 0 && advance()) conclude_with_followers();
}

void Item::resume() {
  if (has_ended()) return;  // it was abandoned
  const ItemRef self = std::exchange(self_, nullptr);
  if (advance()) conclude_with_followers();
}

// True if the operation is over.
bool Item::advance() {
  while (operation_) {
    if (!awaited_.empty()) port().finish(awaited_, {});
    awaited_.clear();
    operation_->take_step(steps_++, awaited_);
    if (awaited_.empty()) {
      operation_.reset();
    } else if (port().watch(awaited_, gpu_token())) {
      self_ = shared_from_this();
      return false;
    }
  }
  return true;
}

void Item::abandon() {
  if (self_ && !has_ended()) conclude_with_followers();
}

// Without recursion, since any number of marks may end at once.
void Item::conclude_with_followers() {
  std::vector<ItemRef> ready;
  conclude(ready);
  for (std::size_t next = 0; next < ready.size(); ++next) {  // NOLINT: the list grows
    const ItemRef item = std::move(ready[next]);
    if (item->advance()) item->conclude(ready);
  }
}

void Item::conclude(std::vector<ItemRef>& ready) {
  end_ = host->now();
  for (const kernel::RequestId request : std::exchange(waits_, {}))
    port().close(request);
  if (poll_) port().close(*poll_);
  drop_poll();
  for (ItemRef& follower : std::exchange(followers_, {})) {
    if (--follower->missing_ == 0) ready.push_back(std::move(follower));
  }
}

void Item::wait() {
  if (has_ended()) return;
  const kernel::RequestId request = waits_.emplace_back(port().open());
  port().finish({&request, 1}, {});
}

bool Item::poll() {
  if (has_ended()) return true;
  if (!poll_) poll_ = port().open();
  ++pollers_;
  port().test(*poll_);
  --pollers_;
  drop_poll();
  return has_ended();
}

void Item::drop_poll() {
  if (poll_ && has_ended() && pollers_ == 0) port().release(*std::exchange(poll_, std::nullopt));
}

ItemRef Work::to_item() const {
  auto item = std::make_shared<Item>(make ? make() : nullptr);
  for (const std::shared_ptr<Queue>& queue : queues)
    item->follow(std::exchange(queue->last, item));
  return item;
}

Work timed_work(std::vector<kernel::Send> costs, std::function<void()> effect) {
  auto plan = std::make_shared<const TimedPlan>(TimedPlan{std::move(costs), std::move(effect)});
  return {[plan] { return std::make_unique<TimedOperation>(plan); }};
}

}  // namespace tutti::cuda

#include "api/cuda/host_functions.hpp"

#include <pthread.h>

#include <optional>
#include <utility>

#include "api/cuda/call.hpp"
#include "base/input_error.hpp"

namespace tutti::cuda {

class HostFunctions::Turn final : public Operation {
 public:
  Turn(HostFunctions& all, std::function<void()> function, const kernel::Send& delay)
      : all_(all), function_(std::move(function)), delay_(delay) {}

  void take_step(int step, Requests& awaited) override {
    if (step == 0) awaited.push_back(port().post(delay_));
    if (step != 1) return;
    all_.due_.push_back({std::move(function_), awaited.emplace_back(port().open())});
    if (const ItemRef alarm = std::exchange(all_.alarm_, nullptr)) alarm->release();
  }

 private:
  HostFunctions& all_;
  std::function<void()> function_;
  kernel::Send delay_;
};

Work HostFunctions::work_of(std::function<void()> function, const kernel::Send& delay,
                            kernel::CallSite site) {
  return {[=, this] {
    expect_one(site);
    return std::make_unique<Turn>(*this, function, delay);
  }};
}

void HostFunctions::expect_one(kernel::CallSite site) {
  if (queued_++ > 0) return;
  site_ = site;
  const auto body = [](void* self) -> void* {
    static_cast<HostFunctions*>(self)->run_all();
    return nullptr;
  };
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, body, this) != 0)
    throw InputError("there is no room for a thread that runs CUDA's host functions");
  pthread_detach(thread);
}

void HostFunctions::run_all() {
  const kernel::CallSite site = site_;
  std::optional<Due> next;
  const auto exchange = [&](Call& call) {
    call.thread.runs_host_functions = true;
    if (next) {
      port().close(std::exchange(next, std::nullopt)->request);
      if (--queued_ == 0) return;
    }
    if (due_.empty()) ItemRef(alarm_ = Work().to_item())->wait();
    next = std::move(due_.front());
    due_.pop_front();
  };
  for (run_call(site, Timing::timed, exchange); next; run_call(site, Timing::timed, exchange))
    next->function();
}

}  // namespace tutti::cuda

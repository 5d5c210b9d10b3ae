#include "os/processes/coroutine.hpp"

#include <boost/context/detail/fcontext.hpp>
#include <utility>

#include "os/fibers/switch.hpp"

namespace tutti::os {
namespace {

constexpr std::size_t coroutine_stack_size = 256 << 10;

}  // namespace

Coroutine::Coroutine(std::function<void()> body) : body_(std::move(body)) {}

void Coroutine::prepare() {
  stack_ = std::make_unique_for_overwrite<std::byte[]>(coroutine_stack_size);
  const auto entry = [](boost::context::detail::transfer_t from) {
    auto& self = *static_cast<Coroutine*>(from.data);
    self.other_side_ = from.fctx;
    self.run();
  };
  other_side_ = boost::context::detail::make_fcontext(stack_.get() + coroutine_stack_size,
                                                      coroutine_stack_size, entry);
}

bool Coroutine::resume() {
  if (!stack_) prepare();
  other_side_ = switch_to(other_side_, this).from;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return std::exchange(ended_, false);
}

void Coroutine::yield() {
  other_side_ = switch_to(other_side_, nullptr).from;
}

void Coroutine::run() {
  while (true) {
    try {
      body_();
    } catch (...) {
      failure_ = std::current_exception();
    }
    ended_ = true;
    yield();
  }
}

}  // namespace tutti::os

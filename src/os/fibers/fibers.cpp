#include "os/fibers/fibers.hpp"

#include <boost/context/detail/fcontext.hpp>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "os/fibers/process.hpp"
#include "os/memory.hpp"

namespace tutti::os {

namespace context = boost::context::detail;

Fibers::Fibers(const Program& program, Options options, Listener& world)
    : world_(world),
      process_(std::make_unique<Process>(program, options.ranks, *this, world)),
      globals_(options.ranks, process_->executable().variables(), process_->bytes_per_rank()),
      stacks_(options.ranks, options.stack_size, process_->executable().needs_executable_stack()),
      crash_handler_([this](const Crash& crash) { report(crash); }) {
  if (options.tag_output) process_->streams().tag_lines();
}

Fibers::~Fibers() = default;

void* Fibers::enter(int rank) {
  if (stacks_.pointer(rank) == nullptr) start(rank);
  stacks_.bring_in(rank);
  globals_.bring_in(rank);
  running_ = rank;
  process_->enter(rank);
  return stacks_.pointer(rank);
}

void Fibers::leave(Transfer back) {
  const int rank = std::exchange(running_, no_rank);
  stacks_.pointer(rank) = back.from;
  process_->leave();

  const bool ended = back.data != nullptr;
  if (!ended) return;
  stacks_.release(rank);
  process_->forget(rank);
}

void Fibers::yield() {
  ThreadState& thread = process_->thread_state();
  const ThreadState::Saved saved = thread.take();
  scheduler_ = switch_to(scheduler_, nullptr).from;
  thread.restore(saved);
}

void Fibers::start(int rank) {
  const auto entry = [](context::transfer_t from) {
    auto& self = *static_cast<Fibers*>(from.data);
    self.scheduler_ = from.fctx;
    self.process_->run();
  };
  globals_.initialise(rank);
  std::byte* const top = stacks_.assign(rank);
  stacks_.pointer(rank) = context::make_fcontext(top, 0, entry);
}

void Fibers::end_rank(int status) {
  world_.rank_ended(running_, status);
  process_->thread_state().take();
  switch_to(scheduler_, this);
  std::abort();
}

void Fibers::flush_output() {
  process_->finish();
}

void Fibers::report(const Crash& crash) {
  const bool overflow = running_ != no_rank && crash.signal == SIGSEGV &&
                        stacks_.overflowed(running_, crash.stack_pointer, crash.address);
  flush_output();
  if (crash.out_of_memory) exit_at_address_space_limit();
  world_.crashed(running_, crash, overflow);
}

}  // namespace tutti::os

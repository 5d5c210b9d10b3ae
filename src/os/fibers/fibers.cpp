#include "os/fibers/fibers.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <boost/context/detail/fcontext.hpp>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "base/code/backtrace.hpp"
#include "base/output.hpp"
#include "os/debugger.hpp"
#include "os/fibers/modules/binding.hpp"
#include "os/fibers/modules/imports.hpp"
#include "os/fibers/process.hpp"
#include "os/folding.hpp"
#include "os/memory.hpp"
#include "os/real.hpp"
#include "os/workers/gates.hpp"

namespace tutti::os {

namespace context = boost::context::detail;

// Ranks with more thread-locals than this get a set each, which itself takes about as much.
constexpr std::uint64_t most_swapped_locals = 4 << 10;

// Many ranks of a small program run from the caches and the TLB only while they share its pages.
static bool are_copies_cheap(Statics::Modules modules, int ranks) {
  constexpr int few_ranks = 512;
  constexpr std::uint64_t small_program = 64 << 10;
  std::uint64_t bytes = 0;
  for (const Module* module : modules)
    bytes += module->image().size;
  return ranks <= few_ranks || bytes > small_program;
}

Fibers::Fibers(const Program& program, Options options, Listener& world)
    : world_(world),
      process_(std::make_unique<Process>(program, options.ranks, options.is_forced, *this, world)),
      may_copy_(!options.is_debugged && !is_debugged()),
      statics_(options.ranks, process_->bytes_per_rank()),
      stacks_(options.ranks, options.stack_size, process_->executable().needs_executable_stack()),
      crash_handler_([this](const Crash& crash) { report(crash); }) {
  if (options.tag_output) process_->streams().tag_lines();
  const Executable& executable = process_->executable();
  if (options.workers > 1 &&
      (options.insists_on_workers || are_copies_cheap(executable.first_modules(), options.ranks))) {
    obstacle_to_workers_ = prepare_for_workers();
    if (obstacle_to_workers_.empty())
      away_ = std::make_unique<Away>(*this, options.workers, options.ranks);
  }
  if (const std::uint64_t bytes = executable.bytes_of_thread_locals();
      bytes > most_swapped_locals || away_) {
    require_memory(options.ranks, bytes);
    thread_locals_.resize(options.ranks);
  }
  add_modules(executable.first_modules(), is_all_bound(), executable.loose_variables());
}

// Ranks that run at the same time can share neither a stack nor the place of a variable.
std::string_view Fibers::prepare_for_workers() {
  const Statics::Modules modules = process_->executable().first_modules();
  if (!may_copy_) return "the run is being debugged";
  if (modules.back()->bias() == 0) return "the program is not position-independent";
  if (!is_all_bound()) return "one of the program's libraries lacks a function";
  if (!statics_.can_copy_all(modules) || !stacks_.give_each_its_own())
    return "vm.max_map_count or `ulimit -v` is too low for so many ranks";
  statics_.copy_all();
  return {};
}

bool Fibers::may_go_away() const {
  return statics_.are_all_copied() && has_all_gates() && !has_folded_memory();
}

void Fibers::add_modules(Statics::Modules modules, bool may_copy, std::span<const Range> loose) {
  if (away_ && may_copy) std::ranges::for_each(modules, [](auto* module) { add_gates(*module); });
  statics_.add(modules, may_copy && may_copy_, loose);
  rebind_shared_libraries(statics_.has_copies());
  if (away_) add_gates_to_shared_libraries();
  if (!thread_locals_.empty()) return;
  for (const Module* module : modules) {
    Range block;
    in_thread(own_thread_pointer_, [&] { block = module->thread_locals(); });
    if (block.size > 0) statics_.add_thread_locals(block);
  }
}

Fibers::~Fibers() = default;

void* Fibers::enter(int rank) {
  if (stacks_.pointer(rank) == nullptr) start(rank);
  stacks_.bring_in(rank);
  statics_.bring_in(rank);
  running_ = rank;
  if (!thread_locals_.empty()) thread_locals_[rank]->enter();
  process_->enter(rank);
  return stacks_.pointer(rank);
}

void Fibers::leave(Transfer back) {
  const int rank = std::exchange(running_, no_rank);
  stacks_.pointer(rank) = back.from;
  process_->leave();
  if (!thread_locals_.empty()) set_thread_pointer(own_thread_pointer_);

  const bool ended = back.data != nullptr;
  if (!ended) return;
  stacks_.release(rank);
  process_->forget(rank);
  if (!thread_locals_.empty()) thread_locals_[rank].reset();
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
  statics_.bring_in(rank);
  statics_.initialise_loose();
  for (const Module* module : process_->executable().first_modules())
    statics_.initialise(*module, false);
  if (!thread_locals_.empty()) thread_locals_[rank] = std::make_unique<ThreadLocals>();
  std::byte* const top = stacks_.assign(rank);
  stacks_.pointer(rank) = context::make_fcontext(top, 0, entry);
}

void Fibers::end_rank(int status) {
  world_.rank_ended(running_, status);
  process_->thread_state().take();
  switch_to(scheduler_, this);
  std::abort();
}

void Fibers::refuse(std::string_view what) {
  flush_output();
  write_error(fmt::format(
      "tutti: rank {} {}, which a fiber cannot do; run the program with '--ranks-as processes'\n",
      running_, what));
  trace_interrupted_calls(write_error);
  TUTTI_REAL(_exit)(2);
  __builtin_unreachable();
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

#include "os/fibers/thread_locals.hpp"

#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <dlfcn.h>
#include <malloc.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

#include <clocale>
#include <cstring>
#include <new>

#include "os/fibers/fibers.hpp"
#include "os/fibers/process.hpp"
#include "os/memory.hpp"

namespace tutti::os {
namespace {

// The start of what the thread pointer points to, as the x86-64 ABI and the C library lay it out.
struct ControlBlock {
  ControlBlock* itself;
  void* blocks_by_module;
  ControlBlock* thread;
};

// What the C library uses to make a thread, and tells debuggers about one.
struct ThreadMaker {
  template <class T>
  static T* find(const char* name) {
    return reinterpret_cast<T*>(dlsym(RTLD_DEFAULT, name));
  }

  // Each set would otherwise get a heap of its own, to spare a lock that nobody waits for.
  ThreadMaker() { mallopt(M_ARENA_MAX, 1); }

  ControlBlock* (*allocate)(void*) = find<ControlBlock*(void*)>("_dl_allocate_tls");
  void (*release)(void*, bool) = find<void(void*, bool)>("_dl_deallocate_tls");
  const std::uint32_t* size = find<std::uint32_t>("_thread_db_sizeof_pthread");
};

const ThreadMaker& thread_maker() {
  static const ThreadMaker maker;
  return maker;
}

struct FurtherThreads {
  std::shared_ptr<std::set<std::uint64_t>> pointers = std::make_shared<std::set<std::uint64_t>>();
};

const bool has_fs_instructions = (getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE) != 0;

}  // namespace

std::uint64_t thread_pointer() {
  std::uint64_t pointer = 0;
  asm volatile("mov %%fs:0, %0" : "=r"(pointer));
  return pointer;
}

// Linux allows the instruction from version 5.9 on.
[[gnu::noinline]] void set_thread_pointer(std::uint64_t pointer) {
  if (has_fs_instructions) {
    asm volatile("wrfsbase %0" : : "r"(pointer) : "memory");
    return;
  }
  long call = SYS_arch_prctl;
  asm volatile("syscall" : "+a"(call) : "D"(ARCH_SET_FS), "S"(pointer) : "rcx", "r11", "memory");
}

void in_thread(std::uint64_t pointer, const std::function<void()>& function) {
  const std::uint64_t own = thread_pointer();
  if (pointer != own) set_thread_pointer(pointer);
  function();
  if (pointer != own) set_thread_pointer(own);
}

// The new block is a copy of the caller's, with its id and its guards against overflows.
ThreadLocals::ThreadLocals() {
  const ThreadMaker& maker = thread_maker();
  ControlBlock* const block = maker.allocate(nullptr);
  if (block == nullptr) throw std::bad_alloc();
  const ControlBlock start{block, block->blocks_by_module, block};
  // Before version 2.34 only libpthread tells the size, which is then always this.
  constexpr std::uint32_t old_size = 2304;
  std::memcpy(block, at_address(thread_pointer()), maker.size != nullptr ? *maker.size : old_size);
  *block = start;
  pointer_ = address_of(block);

  const locale_t locale = uselocale(nullptr);
  Process* const process = Process::of_running_rank();
  in_thread(pointer_, [&] {
    uselocale(locale);  // It also sets the tables of isalpha and its kin.
    if (process != nullptr) process->executable().reset_thread_locals(process->state());
  });
  if (process == nullptr) return;
  of_rank_ = process->state().get<FurtherThreads>().pointers;
  of_rank_->insert(pointer_);
}

void ThreadLocals::reset_in_all_threads(const Module& module) {
  Process& process = *Process::of_run();
  const auto reset = [&] { module.reset_thread_locals(); };
  in_thread(process.fibers().first_thread_pointer(), reset);
  for (const std::uint64_t pointer : *process.state().get<FurtherThreads>().pointers)
    in_thread(pointer, reset);
}

ThreadLocals::~ThreadLocals() {
  if (of_rank_) of_rank_->erase(pointer_);
  thread_maker().release(at_address(pointer_), true);
}

}  // namespace tutti::os

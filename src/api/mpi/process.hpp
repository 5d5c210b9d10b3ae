#pragma once

#include <cstdint>
#include <memory>

#include "api/mpi/communicator.hpp"
#include "api/mpi/job.hpp"
#include "kernel/port.hpp"

namespace tutti::mpi {

// All that MPI knows of one rank. There may be a million, so what few programs use is made late.
class Process {
 public:
  enum class Stage : std::uint8_t { before_init, running, finalized };

  Process(Job& job, kernel::Rank rank);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  Job& job() const { return job_; }
  kernel::Port& port() const { return port_; }
  kernel::Rank rank() const { return rank_; }

  Stage stage() const { return stage_; }
  void set_stage(Stage stage) { stage_ = stage; }

  // MPI can be used while MPI_Init or any session has it open.
  bool is_open() const { return openings_ > 0; }
  void open() { ++openings_; }
  void close() { --openings_; }

  Communicator& world() const { return *world_; }
  Communicator& self();
  Communicator* find_self() const { return self_.get(); }

  // The ranks of all worlds, for the library's own messages.
  Communicator& universe();
  Ref<Communicator> new_universe();

  // Around a call that uses the port. A call from a callback counts as part of the outer call.
  void enter(kernel::CallSite site) {
    seconds_away_ = 0;
    if (depth_++ > 0) return;
    port_.enter(site);
    if (job_.is_strict()) [[unlikely]]
      note_call(site);
  }
  void leave() {
    if (--depth_ == 0) port_.leave();
  }

  // Only a strict run keeps these: the latest such call, and how many there have been.
  Culprit current_call();
  std::uint64_t calls_made();

  // The calls in progress are a thread's own: it takes them along when it lets another into MPI.
  std::uint16_t& depth() { return depth_; }

  // For a timer to count up. Each such call starts it again.
  std::int32_t& seconds_away() { return seconds_away_; }

  // This rank's one object of type T, made when first asked for.
  template <class T>
  T& local() {
    if (T* found = find_local<T>()) return *found;
    auto made = std::make_unique<LocalOf<T>>();
    T& value = made->value;
    made->key = &LocalOf<T>::identity;
    made->next = std::move(locals_);
    locals_ = std::move(made);
    return value;
  }

  template <class T>
  T* find_local() const {
    for (Local* each = locals_.get(); each; each = each->next.get()) {
      if (each->key == &LocalOf<T>::identity) return &static_cast<LocalOf<T>*>(each)->value;
    }
    return nullptr;
  }

 private:
  struct Local {
    virtual ~Local() = default;
    const void* key = nullptr;
    std::unique_ptr<Local> next;
  };

  template <class T>
  struct LocalOf : Local {
    static inline char identity = 0;
    T value{};
  };

  void note_call(kernel::CallSite site);

  Job& job_;
  kernel::Port& port_;
  kernel::Rank rank_;
  Stage stage_ = Stage::before_init;
  std::uint16_t depth_ = 0;
  std::int32_t openings_ = 0;
  std::int32_t seconds_away_ = 0;
  Ref<Communicator> world_;
  Ref<Communicator> self_;
  std::unique_ptr<Local> locals_;
};

inline bool is_strict(const Communicator& comm) {
  return comm.process().job().is_strict();
}

}  // namespace tutti::mpi

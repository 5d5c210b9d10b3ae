#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "kernel/port.hpp"

namespace tutti::cuda {

class Item;
using ItemRef = std::shared_ptr<Item>;

// Something that a GPU does, such as a copy or a collective. It must not wait.
class Operation {
 public:
  using Requests = std::vector<kernel::RequestId>;

  virtual ~Operation() = default;

  // Takes step number 0, 1 and so on, and adds what the next must wait for. If that is nothing,
  // the operation is over.
  virtual void take_step(int step, Requests& awaited) = 0;

  Item* item = nullptr;  // that it belongs to
};

// One piece of queued work. It starts once all those that it follows have ended, and goes on as a
// progress task, whatever its rank does meanwhile.
class Item final : public std::enable_shared_from_this<Item>, private kernel::ProgressTask {
 public:
  // Without an operation, it only marks a place.
  explicit Item(std::unique_ptr<Operation> operation) : operation_(std::move(operation)) {
    if (operation_) operation_->item = this;
  }

  // Null stands for nothing to follow. `release` says that there are no more.
  void follow(const ItemRef& earlier);
  void release();

  bool has_ended() const { return end_.has_value(); }
  sim::Time end() const { return *end_; }

  // Only within a call of the program's. A poll costs time.
  void wait();
  bool poll();

  // Lets those that follow go on, although a running operation may never end.
  void abandon();

 private:
  void resume() override;
  bool runs_program_code() const override { return false; }

  bool advance();
  void conclude(std::vector<ItemRef>& ready);
  void conclude_with_followers();
  void drop_poll();

  std::unique_ptr<Operation> operation_;
  Operation::Requests awaited_;
  int steps_ = 0;
  int missing_ = 1;  // earlier items, and the release
  std::optional<sim::Time> end_;
  std::vector<ItemRef> followers_;
  ItemRef self_;  // while the kernel has its token

  std::vector<kernel::RequestId> waits_;  // one for each thread that waits
  std::optional<kernel::RequestId> poll_;
  int pollers_ = 0;
};

inline bool is_pending(const ItemRef& item) {
  return item && !item->has_ended();
}

// Items that run one after another: those of a stream, of a communicator, or of a graph's launches.
struct Queue {
  ItemRef last;
};

// An item that has yet to be queued. A graph does that again and again.
struct Work {
  std::function<std::unique_ptr<Operation>()> make;  // null for a mark
  std::vector<std::shared_ptr<Queue>> queues;        // that it joins, besides its streams

  // The caller adds what else it follows, and releases it.
  ItemRef to_item() const;
};

// Lasts until all its transfers and pauses are over, and then has its effect.
Work timed_work(std::vector<kernel::Send> costs, std::function<void()> effect);

}  // namespace tutti::cuda

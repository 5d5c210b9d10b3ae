#pragma once

#include <memory>
#include <vector>

#include "coll/language/schedule.hpp"

namespace tutti::coll {

// Runs a schedule. What the steps do is up to a subclass: the simulator moves real data, the
// verifier symbols.
class Strand {
 public:
  // Schedules that run side by side keep their messages apart by lanes, all below this.
  static constexpr int lanes = 1 << 9;

  explicit Strand(Schedule schedule, int lane = 0);
  Strand(const Strand&) = delete;
  Strand& operator=(const Strand&) = delete;
  virtual ~Strand() = default;

  // Goes on until it must wait. True once the schedule has ended and its messages are complete.
  bool advance();

 protected:
  int lane() const { return lane_; }
  const void* running_frame() const { return running_.address(); }

  // Whether the message that is being started is then waited for, alone.
  bool is_blocking() const { return awaited_.last > posted_; }

  bool keeps_order() const { return running_.promise().posting_ == Posting::as_written; }

  // Starts the message that has the next ticket, counting from 0.
  virtual void start(const step::Message& message) = 0;

  // Whether the messages are complete; some may have been waited for before. After a "no" it is
  // asked again at each advance().
  virtual bool settle(step::Wait wait) = 0;

  virtual void perform(const step::Copy& copy) = 0;
  virtual void perform(const step::Combine& combine) = 0;
  virtual Area new_area(Count count) = 0;
  virtual void note_round(Repetition& /*loop*/) {}

  // For the time of GPUs. A stream that is started takes the next ticket.
  virtual bool set_carry(step::Carry /*carry*/) { return false; }
  virtual bool start_stream(step::Stream /*stream*/) { return false; }

  // Another strand of the same rank, on the same memory.
  virtual std::unique_ptr<Strand> branch(Schedule schedule, int lane) = 0;

 private:
  friend class Schedule::promise_type;

  void hand_down_posting(Schedule::Handle callee) const;
  void call(Schedule::Handle callee);
  Ticket post(const step::Message& message);
  void fork(std::vector<Schedule>& schedules);
  bool advance_branches();

  Schedule schedule_;
  Schedule::Handle running_;
  Ticket posted_ = 0;
  step::Wait awaited_{};
  std::vector<std::unique_ptr<Strand>> branches_;
  int lane_;
};

}  // namespace tutti::coll

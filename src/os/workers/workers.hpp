#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

namespace tutti::os {

// The real threads that run ranks' computation. The main thread is worker 0, and takes a job only
// when it asks for one. The others are helpers, and start as they are needed.
//
// Each rank has at most one job at a time. Only the main thread may call these functions.
class Workers {
 public:
  using Body = std::function<void(int rank, int worker)>;

  // The first helper starts now, so that the C library knows of threads before any rank is made.
  Workers(int count, int ranks);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // The memory of most machines keeps up with about a quarter of their cores.
  static double most_streams(int workers) { return std::max(2.0, workers / 4.0); }

  // Before the first job.
  void set_body(Body body) { body_ = std::move(body); }

  int count() const { return count_; }
  int queued() const { return static_cast<int>(submitted_ - taken_); }
  bool is_done(int rank) const { return !jobs_[rank].is_open; }

  // Any thread may ask.
  int running() const { return running_; }

  // `streaming` is the part of its time in which it waits for memory. A few such jobs at once use
  // up this machine's bandwidth, and more would only take longer, so those wait.
  void submit(int rank, float streaming);

  // An idle helper is to take the heap's next page faults.
  void ask_for_pages();

  // Does the next job here. False if there is none that may start.
  bool work();

  // Returns when the job is done or the time is over, and perhaps sooner.
  void await(int rank, double seconds);

  // No job starts until `resume`. False if some are still running after that time. Pauses may nest.
  bool pause(double seconds);
  void resume();

 private:
  struct Job {
    std::atomic<bool> is_open = false;
    std::atomic<int> load = 0;  // in hundredths of what one core can stream
  };

  // A futex.
  class Bell {
   public:
    void ring(int most);
    void await(auto condition, double seconds);

   private:
    std::atomic<std::uint32_t> rings_ = 0;
    std::atomic<int> sleepers_ = 0;
  };

  void add_helper();
  [[noreturn]] void help();
  bool may_start() const;
  bool work(int worker);

  int count_;
  int most_load_;
  int helpers_ = 0;
  Body body_;
  std::vector<Job> jobs_;                // by rank
  std::vector<std::atomic<int>> queue_;  // a ring of ranks

  alignas(64) std::atomic<std::uint64_t> submitted_ = 0;
  std::atomic<std::uint64_t> taken_ = 0;
  std::atomic<int> running_ = 0;
  std::atomic<int> load_ = 0;
  std::atomic<int> pauses_ = 0;
  std::atomic<int> numbered_ = 0;
  std::atomic<bool> wants_pages_ = false;
  Bell for_helpers_;
  Bell for_main_;
};

}  // namespace tutti::os

#pragma once

#include <deque>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "tools/points/points.hpp"
#include "tools/points/progress_bar.hpp"
#include "tools/points/results.hpp"

namespace tutti::tools {

// Which of a list's points are answered, and which still wait. Threads may share it.
class Round {
 public:
  struct Turn {
    std::size_t point;
    Claim claim;
  };

  // Takes from `results`, which may be null, all answers but those that are to be run again.
  Round(Points& points, const Results* results, const std::string& rerun);

  Points& points() const { return points_; }
  const std::string& key(std::size_t point) const { return keys_[point]; }
  Tally tally() const;

  // Those that have been neither answered nor taken.
  bool has_waiting() const;
  std::vector<std::size_t> waiting() const;

  // Gives the seconds that those will take on so many workers. From now on, points start only while
  // they fit the memory together, and one that would not fit alone fails.
  double plan(int workers, double memory);

  // Is given the points' news.
  void set_herald(std::function<void(const std::string&)> herald) { herald_ = std::move(herald); }

  // None if no point waits, or if other commands are working on all that do, or none fits yet.
  std::optional<Turn> take();

  // Answers the point, and keeps the answer. Throws InputError if that cannot be written.
  void work(const Turn& turn, int worker);

  // Takes the answer that another process has kept for this command. False if there is none.
  bool collect(std::size_t point);

  // The same for one that was meant for an earlier command.
  bool collect_if_current(std::size_t point);

  void settle(std::size_t point, Answer answer);

  // No more turns are given.
  void abandon();

  std::vector<Answer> answers() && { return std::move(answers_); }

 private:
  bool reuse(std::size_t point, const std::string& rerun);
  std::optional<std::size_t> next_waiting();
  void release_memory(std::size_t point);
  Answer answer_or_failure(std::size_t point, const Desk& desk);

  Points& points_;
  const Results* results_;
  std::vector<std::string> keys_;

  std::function<void(const std::string&)> herald_;
  std::vector<Effort> efforts_;  // by point
  double memory_ = std::numeric_limits<double>::infinity();

  mutable std::mutex mutex_;  // for the rest
  double memory_in_use_ = 0;
  std::deque<std::size_t> waiting_;
  std::vector<Answer> answers_;
  Tally tally_;
};

}  // namespace tutti::tools

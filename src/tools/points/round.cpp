#include "tools/points/round.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "tools/points/records.hpp"

namespace tutti::tools {

Round::Round(Points& points, const Results* results, const std::string& rerun)
    : points_(points),
      results_(results),
      efforts_(points.size()),
      answers_(points.size()),
      tally_{points.size()} {
  for (std::size_t point = 0; point < points.size(); ++point) {
    if (results_ != nullptr) keys_.push_back(key_of(points.kind(), points.question(point)));
    if (results_ == nullptr || !reuse(point, rerun)) waiting_.push_back(point);
  }
  tally_.reused = tally_.answered;
}

// What is not reused is forgotten, so that whatever appears in the folder from now on is new.
bool Round::reuse(std::size_t point, const std::string& rerun) {
  std::optional<Answer> kept = results_->find(keys_[point]);
  if (!kept) return false;
  if (kept->is_accident || rerun == "all" || (rerun == "failed" && !kept->failure.empty()) ||
      !points_.is_current(*kept)) {
    results_->forget(keys_[point]);
    return false;
  }
  settle(point, std::move(*kept));
  return true;
}

Tally Round::tally() const {
  const std::scoped_lock lock(mutex_);
  return tally_;
}

bool Round::has_waiting() const {
  const std::scoped_lock lock(mutex_);
  return !waiting_.empty();
}

std::vector<std::size_t> Round::waiting() const {
  const std::scoped_lock lock(mutex_);
  return {waiting_.begin(), waiting_.end()};
}

double Round::plan(int workers, double memory) {
  memory_ = memory;
  double total = 0;
  double longest = 0;
  for (const std::size_t point : waiting()) {
    const Effort effort = efforts_[point] = points_.effort(point);
    if (effort.bytes > memory) continue;
    total += effort.seconds;
    longest = std::max(longest, effort.seconds);
  }
  return std::max(total / workers, longest);
}

std::optional<std::size_t> Round::next_waiting() {
  const std::scoped_lock lock(mutex_);
  const auto next = std::ranges::find_if(waiting_, [this](std::size_t point) {
    return memory_in_use_ + efforts_[point].bytes <= memory_ || efforts_[point].bytes > memory_;
  });
  if (next == waiting_.end()) return std::nullopt;
  const std::size_t point = *next;
  waiting_.erase(next);
  memory_in_use_ += efforts_[point].bytes;
  return point;
}

void Round::release_memory(std::size_t point) {
  const std::scoped_lock lock(mutex_);
  memory_in_use_ = std::max(memory_in_use_ - efforts_[point].bytes, 0.0);
}

std::optional<Round::Turn> Round::take() {
  std::size_t refusals = 0;
  while (const std::optional<std::size_t> point = next_waiting()) {
    if (results_ == nullptr) return Turn{*point, Claim()};

    std::optional<Claim> claim = results_->claim(keys_[*point]);
    if (!claim) {
      release_memory(*point);
      const std::scoped_lock lock(mutex_);
      waiting_.push_back(*point);
      if (++refusals >= waiting_.size()) break;
      continue;
    }
    std::optional<Answer> kept = results_->find(keys_[*point]);
    if (kept && !kept->is_accident && points_.is_current(*kept)) {
      release_memory(*point);
      settle(*point, std::move(*kept));
      continue;
    }
    if (kept) results_->forget(keys_[*point]);
    return Turn{*point, std::move(*claim)};
  }
  return std::nullopt;
}

void Round::work(const Turn& turn, int worker) {
  Desk desk{worker};
  std::string output;
  if (points_.are_programs()) {
    output = results_->new_output(keys_[turn.point], points_.question(turn.point).name);
    desk.output = results_->folder() / output;
  }
  Answer answer = answer_or_failure(turn.point, desk);
  release_memory(turn.point);
  answer.output = output;
  if (results_ != nullptr) results_->keep(keys_[turn.point], answer);
  settle(turn.point, std::move(answer));
}

Answer Round::answer_or_failure(std::size_t point, const Desk& desk) {
  if (efforts_[point].bytes > memory_) {
    return accident(fmt::format("it needs about {:.1f} GiB of memory, and only {:.1f} are free",
                                efforts_[point].bytes / (1 << 30), memory_ / (1 << 30)));
  }
  try {
    return points_.answer(point, desk);
  } catch (const std::bad_alloc&) {
    return accident("there is not enough memory for this");
  } catch (const std::exception& error) {
    return {.failure = error.what()};
  }
}

bool Round::collect(std::size_t point) {
  std::optional<Answer> kept = results_->find(keys_[point]);
  if (kept) settle(point, std::move(*kept));
  return kept.has_value();
}

bool Round::collect_if_current(std::size_t point) {
  const std::optional<Answer> kept = results_->find(keys_[point]);
  if (kept && !points_.is_current(*kept)) results_->forget(keys_[point]);
  return kept && collect(point);
}

void Round::settle(std::size_t point, Answer answer) {
  const std::scoped_lock lock(mutex_);
  ++tally_.answered;
  if (!answer.failure.empty()) ++tally_.failed;
  if (herald_) herald_(points_.news_of(point, answer));
  answers_[point] = std::move(answer);
}

void Round::abandon() {
  const std::scoped_lock lock(mutex_);
  waiting_.clear();
}

}  // namespace tutti::tools

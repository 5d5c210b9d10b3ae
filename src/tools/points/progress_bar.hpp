#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace tutti::tools {

struct Tally {
  std::size_t points = 0;
  std::size_t reused = 0;    // were answered before the round began
  std::size_t answered = 0;  // with those, and with those that failed
  std::size_t failed = 0;
};

// Such as "40 s" or "3 min".
std::string roughly(double seconds);

// One line on standard error, if that is a terminal and the command has run for a moment.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  bool is_on_terminal() const { return on_terminal_; }
  void set_title(std::string title) { title_ = std::move(title); }
  void start_round() { round_started_ = Clock::now(); }

  // As often as the caller likes: it draws a few times a second.
  void show(const Tally& tally);
  void clear();

  // Whole lines. Another thread may be showing the bar.
  void write_above(std::string_view lines) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string line_for(const Tally& tally) const;

  bool on_terminal_;
  bool shown_ = false;
  std::string title_ = "tutti";
  Clock::time_point next_drawing_;
  Clock::time_point round_started_;
};

}  // namespace tutti::tools

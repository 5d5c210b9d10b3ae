#pragma once

#include <algorithm>

namespace tutti::drivers {

// Keeps bursts at home while ranks compute one after another, since an outing then only costs time.
// It tries again now and then, and ever less often.
class Company {
 public:
  bool is_worth_an_outing(float seconds) {
    constexpr float always = 1e-3F;
    if (seconds >= always || to_sit_out_ == 0) return true;
    --to_sit_out_;
    return false;
  }

  void note_outing(bool had_company) {
    lonely_ = had_company ? std::max(lonely_ - 2, 0) : lonely_ + 1;
    if (lonely_ == 0) pause_ = std::max(pause_ - 1, trial);
    if (lonely_ < trial) return;
    lonely_ = 0;
    to_sit_out_ = pause_ = std::min(2 * pause_, longest_pause);
  }

 private:
  static constexpr int trial = 16;
  static constexpr int longest_pause = 2048;

  int lonely_ = 0;  // a score of the latest outings
  int pause_ = trial;
  int to_sit_out_ = 0;
};

}  // namespace tutti::drivers

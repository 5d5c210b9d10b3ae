#include "drivers/program/estimate/burst_times.hpp"

#include <algorithm>
#include <utility>

namespace tutti::drivers {
namespace {

constexpr float calm = 0.15F;
constexpr float crowded = 0.5F;

// Tight loops can take more than twice as long beside a neighbour.
constexpr float most_sensitivity = 1.5F;

// Factors by which a reading may be too long: for the drift of the clock's rate, for what no probe
// sees, and at most.
constexpr float drift = 1.05F;
constexpr float least_doubt = 1.12F;
constexpr float most_doubt = 1.5F;

// What an interrupt, and the return from another process, may add.
constexpr float longest_interrupt = 150e-6F;
constexpr float longest_return = 300e-6F;

// A rank that happens to touch a huge page first clears it for all, and a virtual machine may have
// to get it from its host.
constexpr float longest_fault = 8e-3F;
constexpr int most_blamed_faults = 2;

// The host of a virtual machine may stop it without a trace, for so long and such a part of the
// time.
constexpr float longest_stall = 10e-3F;
constexpr float stalled_share = 0.003F;

// Scattered misses take longer than fetching all of the data in order.
constexpr float cold_over_warming = 3;

}  // namespace

float BurstTimes::estimate(const Reading& reading, Own* own, Common& common) {
  Sensitivities& of_program = common.sensitivities;
  const bool is_clean = !reading.was_preempted && !reading.was_watched;
  if (is_clean) learn_sensitivity(reading, of_program);
  if (sensitivities_.size() < 3 && of_program.size() >= 3)
    sensitivity_ = std::clamp(of_program.median(), 0.F, most_sensitivity);

  const float slowdown = 1 + sensitivity_ * (reading.crowding_before + reading.crowding_after) / 2;
  const float alone = reading.seconds / slowdown;
  if (is_clean) learn_warmth(reading, alone);
  const float warm = warmed(reading, alone);
  const float value = without_company(reading, warm, own);

  // The neighbour may have come and gone within the burst, and cold bursts vary more.
  const float unseen = std::max((1 + sensitivity_ * reading.worst_crowding) / slowdown, 1.F);
  const float doubt = std::min(least_doubt * unseen, most_doubt) * (1 + (1 - warm / alone) / 2);
  earn(reading.seconds, reading.switching);
  last_estimate_ =
      without_stall(reading, choose(reading, value, doubt, own), own, common.stall_credit);

  faulting_ += (static_cast<float>(reading.huge_faults > 0) - faulting_) / 16;
  if (own != nullptr) own->add(value);
  constexpr std::uint32_t most_left_out = 8;
  const bool is_trusted = is_clean && slowdown < least_doubt;
  if (is_trusted || typical_.size() == 0 || ++left_out_ > most_left_out) {
    typical_.add(value);
    left_out_ = 0;
  }
  return last_estimate_;
}

float BurstTimes::warmed(const Reading& reading, float seconds) const {
  if (!reading.is_cold || warm_share_ == 0) return seconds;
  return std::max(seconds * warm_share_, seconds - cold_over_warming * reading.warming);
}

// From calm and crowded bursts on both sides of a change. Their work may differ, but as often one
// way as the other. A neighbour may stay for seconds, so each change gives a few pairs.
void BurstTimes::learn_sensitivity(const Reading& reading, Sensitivities& of_program) {
  const auto [least, most] = std::minmax(reading.crowding_before, reading.crowding_after);
  if (most > calm && least < crowded) return;
  const Clear now{warmed(reading, reading.seconds), most > calm ? (least + most) / 2 : 0};
  if (since_change_.size() > 0 && (now.crowding > 0) != (since_change_.all()[0].crowding > 0)) {
    before_change_ = std::exchange(since_change_, {});
    pairs_made_ = 0;
  }
  since_change_.add(now);
  if (pairs_made_ == before_change_.size()) return;

  const Clear other = before_change_.all()[pairs_made_++];
  const float ratio = now.crowding > 0 ? now.seconds / other.seconds : other.seconds / now.seconds;
  const float sensitivity = (ratio - 1) / (now.crowding + other.crowding);
  sensitivities_.add(sensitivity);
  if (sensitivities_.size() >= 3)
    sensitivity_ = std::clamp(sensitivities_.median(), 0.F, most_sensitivity);
  if (now.seconds > longest_interrupt / 10) of_program.add(sensitivity);
}

// Likewise from a cold burst and a warm one.
void BurstTimes::learn_warmth(const Reading& reading, float seconds) {
  if (last_seconds_ > 0 && reading.is_cold != was_cold_) {
    warm_over_cold_.add(reading.is_cold ? last_seconds_ / seconds : seconds / last_seconds_);
    warm_share_ = std::min(warm_over_cold_.median(), 1.F);
  }
  last_seconds_ = seconds;
  was_cold_ = reading.is_cold;
}

// Workers share this machine's caches, memory and power. What that costs shows when a rank's burst
// runs with the others stopped. It counts only if nearly all such bursts have been quicker.
float BurstTimes::without_company(const Reading& reading, float seconds, Own* own) {
  const bool is_clean = own != nullptr && !reading.was_preempted && !reading.was_watched;
  if (reading.has_company) {
    if (is_clean) own->in_company = seconds;
    return seconds * (1 - company_share_);
  }
  if (is_clean && reading.is_isolated && own->in_company > 0) {
    constexpr std::uint32_t fewest = 4;
    isolated_over_company_.add(seconds / own->in_company);
    const std::uint32_t quicker = isolated_over_company_.between(0, 1).size();
    const bool is_clear = quicker >= fewest && 5 * quicker >= 4 * isolated_over_company_.size();
    company_share_ = is_clear ? 1 - isolated_over_company_.median() : 0;
  }
  return seconds;
}

// A reading gives way to the typical one among those that it could be a disturbed copy of. One
// that nothing explains stays as it is, and so does what a rank shows again and again.
float BurstTimes::choose(const Reading& reading, float value, float doubt, const Own* own) {
  const auto like = typical_.between(value / drift, value * drift);
  if (3 * like.size() > typical_.size()) return like.median();

  const float error = reading.watching + 4 * reading.switching;
  const float lowest = value / doubt - error;
  const float highest = std::min(reading.seconds, value * doubt) * drift + error;
  const float longest =
      reading.was_preempted ? longest_return + reading.warming : longest_interrupt;
  const int odd_faults = faulting_ < 0.75F ? std::min(reading.huge_faults, most_blamed_faults) : 0;
  const float interrupted = std::min(longest, credit_ + longest_interrupt) +
                            longest_fault * static_cast<float>(odd_faults);
  const auto near = typical_.between(lowest, highest);
  const auto far = typical_.between(lowest - interrupted, highest);
  if (far.size() == 0) return value;
  const bool blames_interrupt = 3 * near.size() <= far.size();
  float chosen = blames_interrupt ? far.median() : near.median();

  if (own != nullptr) {
    const auto again = own->between(blames_interrupt ? lowest - interrupted : lowest, highest);
    if (again.size() >= 2)
      chosen = std::max(chosen, std::min(value, std::ranges::min(again.all())) - reading.switching);
  }
  if (blames_interrupt && odd_faults == 0) credit_ -= std::max(lowest - chosen, 0.F);
  return chosen;
}

// Stalls are rare, and no two are alike. Extra work comes again, or else it is most likely the
// root's.
float BurstTimes::without_stall(const Reading& reading, float value, const Own* own,
                                float& credit) {
  constexpr std::uint32_t least_known = 24;
  constexpr std::uint32_t most_as_long = 1;
  constexpr float far = 1.25F;
  credit = std::min(credit + stalled_share * reading.seconds, 2 * longest_stall);
  const auto as_long =
      std::ranges::count_if(typical_.all(), [=](float one) { return one * far > value; });
  if (typical_.size() < least_known || as_long > most_as_long) return value;

  const bool has_come_before =
      outliers_.between(value / least_doubt, value * least_doubt).size() > 0 ||
      (own != nullptr && own->between(value / far, value * far).size() > 0);
  outliers_.add(value);
  const float usual = own != nullptr && own->size() >= 3 ? own->median() : typical_.median();
  const float excess = value - usual;
  if (has_come_before || reading.is_of_root || excess < 0 ||
      excess > std::min(credit, longest_stall))
    return value;
  credit -= excess;
  return usual;
}

}  // namespace tutti::drivers

#include "machine/profile.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::machine {
namespace {

// Finer steps would be lost in the rounding of late dates, and a run would never get past them.
constexpr double shortest_period = 1e-6;

double parse_profile_number(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number < 0)
    throw InputError("{} is not a plain number of at least 0, such as 1.5e6", quote(text));
  return *number;
}

}  // namespace

Profile::Profile(std::string_view text, double initial, double period)
    : initial_(initial), period_(period) {
  double pause = -1;
  text = without_byte_order_mark(text);
  for (std::size_t number = 1; !text.empty(); ++number) {
    try {
      read_line(take_line(text), pause);
    } catch (const InputError& error) {
      throw InputError("line {} of the profile: {}", number, error.what());
    }
  }
  if (steps_.empty()) throw InputError("the profile is empty; write lines of DATE VALUE");

  const double last = steps_.back().date;
  if (pause >= 0 && period_ > 0) throw InputError("give PERIODICITY or LOOPAFTER, not both");
  if (pause >= 0) period_ = last + pause;
  if (period_ > 0 && period_ < last)
    throw InputError("the period {} ends before the last date, {}", period_, last);
  if (period_ > 0 && period_ < shortest_period)
    throw InputError("the period {} is below the shortest, {} s", period_, shortest_period);
}

void Profile::read_line(std::string_view line, double& pause) {
  const std::vector<std::string_view> fields = words(line.substr(0, line.find_first_of("#%")));
  if (fields.empty()) return;
  if (fields[0] == "STOCHASTIC")
    throw InputError("STOCHASTIC profiles are not supported; list the dates and values");
  if (fields.size() != 2) throw InputError("{} is not DATE VALUE, such as 2 0.5", quote(line));

  const double value = parse_profile_number(fields[1]);
  if (fields[0] == "PERIODICITY") {
    period_ = value;
  } else if (fields[0] == "LOOPAFTER") {
    pause = value;
  } else {
    const double date = parse_profile_number(fields[0]);
    if (!steps_.empty() && date < steps_.back().date)
      throw InputError("the date {} is before the one above it", fields[0]);
    steps_.push_back({date, value});
  }
}

Profile::Stretch Profile::at(double date) const {
  constexpr double forever = std::numeric_limits<double>::infinity();
  const double start = period_ > 0 ? std::floor(date / period_) * period_ : 0;
  const auto next = std::ranges::upper_bound(steps_, date - start, {}, &Step::date);

  const double before_first = start > 0 ? steps_.back().value : initial_;
  const double after_last = period_ > 0 ? period_ + steps_.front().date : forever;
  const double until = start + (next == steps_.end() ? after_last : next->date);
  return {.value = next == steps_.begin() ? before_first : next[-1].value,
          .until = std::max(until, std::nextafter(date, forever))};
}

double Profile::lowest() const {
  return std::min(initial_, std::ranges::min(steps_, {}, &Step::value).value);
}

double Profile::highest() const {
  return std::max(initial_, std::ranges::max(steps_, {}, &Step::value).value);
}

}  // namespace tutti::machine

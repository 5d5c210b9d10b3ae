#include "tools/tune/history.hpp"

#include <algorithm>
#include <vector>

namespace tutti::tools::tune {
namespace {

struct Reading {
  double bytes = 0;
  double seconds = 0;
};

// Of the runs at smaller sizes that had the same messages.
std::vector<Reading> readings_below(const History& history, coll::Count bytes) {
  std::vector<Reading> readings;
  for (const auto& [size, record] : history) {
    const std::optional<double> seconds = record.seconds ? record.seconds : record.projected;
    const bool is_alike = record.workload.messages == history.at(bytes).workload.messages;
    if (size < bytes && is_alike && seconds)
      readings.push_back({static_cast<double>(size), *seconds});
  }
  return readings;
}

bool grows_in_step(const Reading& before, const Reading& last) {
  constexpr double nearly = 0.8;
  const double growth = last.bytes / before.bytes;
  return growth >= 2 && last.seconds >= nearly * growth * before.seconds;
}

}  // namespace

void infer_from_smaller(History& history, coll::Count bytes) {
  const std::vector<Reading> readings = readings_below(history, bytes);
  if (readings.empty()) return;
  Record& record = history.at(bytes);
  const Reading& last = readings.back();
  record.least_seconds = std::max(record.least_seconds, last.seconds);
  if (readings.size() < 2) return;
  const Reading& before = readings[readings.size() - 2];
  if (!grows_in_step(before, last)) return;

  // Faster growth than that of the data is a change of protocol, and does not go on.
  const double slope = std::min((last.seconds - before.seconds) / (last.bytes - before.bytes),
                                last.seconds / last.bytes);
  const double seconds = last.seconds + slope * (static_cast<double>(bytes) - last.bytes);
  record.least_seconds = std::max(record.least_seconds, seconds);
}

}  // namespace tutti::tools::tune

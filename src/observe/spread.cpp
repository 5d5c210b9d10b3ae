#include "observe/spread.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"
#include "observe/summary.hpp"

namespace tutti::observe {

Spread spread_of(const std::vector<std::string>& summaries) {
  using Json = nlohmann::ordered_json;
  std::vector<double> times;
  times.reserve(summaries.size());
  Json first = Json::parse(summaries.front());
  for (const std::string& summary : summaries) {
    const Json run = Json::parse(summary);
    times.push_back(run["simulated_s"]);
    if (!run.contains("regions")) continue;
    for (const auto& [name, region] : run["regions"].items()) {
      if (first["regions"].contains(name))
        first["regions"][name]["repeats_s"].push_back(region["simulated_s"]);
    }
  }
  first["repeats_s"] = times;

  std::ranges::sort(times);
  const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  const int digits = known_digits(first["compute"] == "none");
  const auto show = [&](double seconds) { return show_time(sim::from_seconds(seconds), digits); };
  return {fmt::format("tutti: {}: median {}, from {} to {}\n", counted(times.size(), "run"),
                      show(median), show(times.front()), show(times.back())),
          first.dump(2) + "\n"};
}

}  // namespace tutti::observe

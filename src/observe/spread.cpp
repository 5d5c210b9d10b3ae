#include "observe/spread.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::observe {

Spread spread_of(const std::vector<std::string>& summaries) {
  using Json = nlohmann::ordered_json;
  std::vector<double> times;
  times.reserve(summaries.size());
  for (const std::string& summary : summaries)
    times.push_back(Json::parse(summary)["simulated_s"]);
  Json first = Json::parse(summaries.front());
  first["repeats_s"] = times;

  std::ranges::sort(times);
  const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  const auto show = [](double seconds) { return show_time(sim::from_seconds(seconds)); };
  return {fmt::format("tutti: {}: median {}, from {} to {}\n", counted(times.size(), "run"),
                      show(median), show(times.front()), show(times.back())),
          first.dump(2) + "\n"};
}

}  // namespace tutti::observe

#include <map>
#include <nlohmann/json.hpp>

#include "observe/pages/page.hpp"
#include "tools/pages/result_pages.hpp"

namespace tutti::tools {

std::string to_page(const Comparison& comparison) {
  std::map<coll::Count, std::size_t> columns;
  for (std::size_t column = 0; column < comparison.sizes.size(); ++column)
    columns.emplace(comparison.sizes[column], column);

  pages::Json data{{"collective", comparison.collective},
                   {"platform", comparison.platform},
                   {"ranks", comparison.ranks}};
  for (const auto& [bytes, column] : columns)
    data["sizes"].push_back(bytes);
  for (const Comparison::Row& row : comparison.rows) {
    pages::Json entry{{"algorithm", row.algorithm}};
    for (const auto& [bytes, column] : columns) {
      const Timing& timing = row.timings[column];
      entry["seconds"].push_back(timing.time ? pages::Json(sim::to_seconds(*timing.time))
                                             : nullptr);
      entry["notes"].push_back(timing.note);
    }
    data["rows"].push_back(std::move(entry));
  }
  return pages::render("benchPage", data);
}

}  // namespace tutti::tools

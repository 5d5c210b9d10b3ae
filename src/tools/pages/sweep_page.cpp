#include <nlohmann/json.hpp>

#include "observe/pages/page.hpp"
#include "tools/pages/result_pages.hpp"

namespace tutti::tools {

std::string to_page(const SweepOutcome& outcome) {
  return pages::render("sweepPage", pages::Json::parse(to_json(outcome)));
}

}  // namespace tutti::tools

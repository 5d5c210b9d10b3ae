#include <nlohmann/json.hpp>

#include "coll/registry/collectives.hpp"
#include "observe/pages/page.hpp"
#include "tools/pages/result_pages.hpp"

namespace tutti::tools {
namespace {

pages::Json drawn(const tune::Finisher& finisher) {
  return {{"algorithm", finisher.algorithm}, {"seconds", finisher.seconds}};
}

pages::Json drawn(const tune::Range& range) {
  return {{"from", range.from},
          {"to", range.to == tune::endless ? pages::Json() : pages::Json(range.to)},
          {"algorithm", range.algorithm}};
}

pages::Json drawn(const tune::Bill& bill) {
  return {{"as_run", bill.as_run}, {"by_default", bill.by_default}, {"tuned", bill.tuned}};
}

pages::Json drawn(const tune::Heat& heat);
pages::Json drawn(const tune::Outcome& outcome);

template <class Item>
pages::Json drawn(const std::vector<Item>& items) {
  pages::Json list = pages::Json::array();
  for (const Item& item : items)
    list.push_back(drawn(item));
  return list;
}

pages::Json drawn(const tune::Heat& heat) {
  return {{"bytes", heat.bytes},
          {"by_default", drawn(heat.by_default)},
          {"chosen", drawn(heat.chosen)},
          {"finishers", drawn(heat.finishers)}};
}

pages::Json drawn(const tune::Outcome& outcome) {
  return {{"collective", name_of(outcome.collective)},
          {"ranks", outcome.ranks},
          {"fewest_ranks", outcome.fewest_ranks},
          {"most_ranks", outcome.most_ranks},
          {"heats", drawn(outcome.heats)},
          {"ranges", drawn(outcome.ranges)}};
}

}  // namespace

std::string to_page(const tune::Tuning& tuning) {
  return pages::render("tunePage",
                       {{"format", tuning.format},
                        {"selector", tuning.selector},
                        {"platforms", tuning.platforms},
                        {"margin", tuning.margin},
                        {"outcomes", drawn(tuning.outcomes)},
                        {"program", tuning.program ? drawn(*tuning.program) : pages::Json()},
                        {"instructions", tuning.instructions}});
}

}  // namespace tutti::tools

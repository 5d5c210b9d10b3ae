#include "deploy/rules.hpp"

#include "coll/selectors/selector.hpp"

namespace tutti::deploy {
namespace {

coll::Chooser::Reach reach_of(const std::string& selector) {
  using enum coll::Chooser::Reach;
  if (selector.empty() || selector == "default") return forced;
  return find_file(coll::built_in_rules(), selector) ? base : rules;
}

}  // namespace

Rules::Rules(const Settings& settings, const std::string& librarys_selector)
    : chooser_(settings.selector.empty() ? "default" : settings.selector, settings.algorithms,
               settings.plugins, librarys_selector),
      reach_(reach_of(settings.selector)) {
  for (const coll::Collective collective : coll::all_collectives())
    may_take_[static_cast<int>(collective)] = chooser_.has_rules(collective, reach_);
}

}  // namespace tutti::deploy

#include "machine/link_table.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tutti::machine {
namespace {

constexpr std::string_view direction_endings[] = {"_UP", "_DOWN"};

}  // namespace

void LinkTable::add_family(const std::string& name, LinkId end, bool duplex) {
  if (end == count()) return;
  by_name_.emplace(name, families_.size());
  families_.push_back({name, {count(), end}, duplex ? 2U : 1U});
}

void LinkTable::add_family(std::function<std::string(LinkId)> name_of, LinkId end) {
  families_.push_back({"", {count(), end}, 1, std::move(name_of)});
}

const LinkTable::Family& LinkTable::family_of(LinkId link) const {
  return *std::ranges::upper_bound(families_, link, {},
                                   [](const Family& family) { return family.span.end; });
}

std::string LinkTable::name(LinkId link) const {
  const Family& family = family_of(link);
  if (family.name_of) return family.name_of(link);
  const LinkId offset = link - family.span.first;
  std::string text = family.name;
  if (family.span.end - family.span.first > family.links_in_cable)
    text += fmt::format("-{}", offset / family.links_in_cable);
  if (family.links_in_cable == 2) text += direction_endings[offset % 2];
  return text;
}

std::vector<std::string> LinkTable::family_names() const {
  std::vector<std::string> names;
  names.reserve(families_.size());
  for (const Family& family : families_)
    names.push_back(family.name);
  return names;
}

std::optional<LinkSpan> LinkTable::find_cables(std::string_view name) const {
  if (const auto whole = by_name_.find(name); whole != by_name_.end())
    return families_[whole->second].span;
  const std::size_t dash = name.rfind('-');
  const auto found = by_name_.find(name.substr(0, dash));
  const std::optional<std::uint64_t> cable = parse_whole_number(name.substr(dash + 1));
  if (found == by_name_.end() || !cable) return std::nullopt;

  const Family& family = families_[found->second];
  if (*cable >= (family.span.end - family.span.first) / family.links_in_cable) return std::nullopt;
  const LinkId first = family.span.first + *cable * family.links_in_cable;
  return LinkSpan{first, first + family.links_in_cable};
}

std::optional<LinkSpan> LinkTable::find(std::string_view wanted) const {
  if (const std::optional<LinkSpan> cables = find_cables(wanted)) return cables;
  const std::optional<LinkSpan> cable = find_cables(wanted.substr(0, wanted.rfind('_')));
  if (!cable) return std::nullopt;
  for (LinkId link = cable->first; link < std::min(cable->first + 2, cable->end); ++link)
    if (name(link) == wanted) return LinkSpan{link, link + 1};
  return std::nullopt;
}

void LinkTable::scale(LinkSpan span, LinkFactors factors) {
  if (factors.bandwidth == 1 && factors.latency == 1) return;
  for (const LinkId edge : {span.first, span.end})
    factors_.emplace(edge, std::prev(factors_.upper_bound(edge))->second);
  for (auto stretch = factors_.find(span.first); stretch->first < span.end; ++stretch) {
    stretch->second.bandwidth *= factors.bandwidth;
    stretch->second.latency *= factors.latency;
  }
}

}  // namespace tutti::machine

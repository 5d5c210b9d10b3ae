#include "machine/names.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::machine {
namespace {

std::uint64_t parse_host_number(std::string_view text, std::string_view range) {
  const std::optional<std::uint64_t> number = parse_whole_number(trim(text));
  if (!number || *number > HostNames::max_number)
    throw InputError("{} is not a number or a range; write a list like 0-7,12", quote(range));
  return *number;
}

void add_name(std::vector<std::string>& names, std::string_view name) {
  if (names.size() == max_listed_names)
    throw InputError("at most {} names may be listed", max_listed_names);
  names.push_back(checked_name(name));
}

void expand_pattern(const std::string& head, std::string_view rest,
                    std::vector<std::string>& names) {
  const std::size_t open = rest.find('[');
  const std::size_t close = rest.find(']');
  if (open == rest.npos && close == rest.npos) return add_name(names, head + std::string(rest));
  if (close == rest.npos || close < open)
    throw InputError("the brackets do not match; write a range like node-[0-7]");

  for (const std::string_view text : split(rest.substr(open + 1, close - open - 1), ',')) {
    const NumberRange range = parse_ranges(text).front();
    const std::size_t width = trim(text.substr(0, text.find('-'))).size();
    for (std::uint64_t number = range.first; number <= range.last; ++number) {
      const std::string start =
          fmt::format("{}{}{:0{}}", head, rest.substr(0, open), number, width);
      expand_pattern(checked_name(start), rest.substr(close + 1), names);
    }
  }
}

}  // namespace

std::string checked_name(std::string_view name) {
  constexpr std::size_t longest = 255;
  if (name.empty() || name.size() > longest)
    throw InputError("a name has from 1 to {} bytes", longest);
  return std::string(name);
}

std::uint32_t parse_count(std::string_view text) {
  const std::optional<std::uint64_t> count = parse_whole_number(text);
  if (!count || *count == 0 || *count > max_hosts)
    throw InputError("{} is not a whole number from 1 to {}", quote(text), max_hosts);
  return *count;
}

std::vector<NumberRange> parse_ranges(std::string_view text) {
  std::vector<NumberRange> ranges;
  for (const std::string_view range : split(text, ',')) {
    const std::size_t dash = range.find('-');
    const std::uint64_t first = parse_host_number(range.substr(0, dash), range);
    const std::uint64_t last =
        dash == range.npos ? first : parse_host_number(range.substr(dash + 1), range);
    if (last < first)
      throw InputError("the range {} runs backwards; write {}-{}", quote(range), last, first);
    ranges.push_back({first, last});
  }
  return ranges;
}

void expand_names(std::string_view text, std::vector<std::string>& names) {
  std::size_t start = 0;
  bool in_brackets = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (text[at] == ',' && !in_brackets)) {
      expand_pattern("", trim(text.substr(start, at - start)), names);
      start = at + 1;
    } else if (text[at] == '[' || text[at] == ']') {
      in_brackets = text[at] == '[';
    }
  }
}

HostId Names::append(Run run, HostId count) {
  if (count > max_hosts - count_)
    throw InputError("a platform may have at most {} hosts", max_hosts);
  runs_.push_back(std::move(run));
  return std::exchange(count_, count_ + count);
}

HostId Names::add(const std::string& name) {
  if (numbered_.find(name) || !listed_.emplace(name, count_).second)
    throw InputError("the name {} is there twice", quote(name));
  return append({count_, name}, 1);
}

HostId Names::add(const HostNames& numbered) {
  const HostId first =
      append({count_, "", std::make_shared<HostNames>(numbered)}, numbered.count());
  numbered_.add(*runs_.back().numbered, first);
  return first;
}

std::string Names::name(HostId index) const {
  const Run& run = std::ranges::upper_bound(runs_, index, {}, &Run::first)[-1];
  return run.numbered ? run.numbered->name(index - run.first) : run.name;
}

std::optional<HostId> Names::find(std::string_view wanted) const {
  const auto found = listed_.find(wanted);
  return found != listed_.end() ? found->second : numbered_.find(wanted);
}

// Merges the runs, each of which can sort its own names.
std::vector<HostId> Names::first_by_name(HostId count, std::span<const HostId> left_out) const {
  if (runs_.size() == 1 && runs_[0].numbered) return runs_[0].numbered->first_by_name(count);
  std::vector<std::vector<HostId>> lists;  // each with its next host last
  using Next = std::pair<std::string, std::size_t>;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> next;
  for (const Run& run : runs_) {
    if (std::ranges::binary_search(left_out, run.first)) continue;
    std::vector<HostId>& list = lists.emplace_back(1, 0);
    if (run.numbered)
      list = run.numbered->first_by_name(std::clamp(count, HostId{1}, run.numbered->count()));
    for (HostId& host : list)
      host += run.first;
    std::ranges::reverse(list);
    next.emplace(name(list.back()), lists.size() - 1);
  }

  std::vector<HostId> hosts;
  while (hosts.size() < count && !next.empty()) {
    const std::size_t index = next.top().second;
    next.pop();
    hosts.push_back(lists[index].back());
    lists[index].pop_back();
    if (!lists[index].empty()) next.emplace(name(lists[index].back()), index);
  }
  return hosts;
}

std::string Names::advice_on(std::string_view wanted) const {
  std::vector<std::string> listed;
  for (const Run& run : runs_)
    if (!run.numbered) listed.push_back(run.name);
  std::string advice = offer_near_miss(wanted, listed);
  if (!advice.empty() || count_ == 0) return advice;
  return fmt::format("; the names run from {} to {}", quote(name(0)), quote(name(count_ - 1)));
}

}  // namespace tutti::machine

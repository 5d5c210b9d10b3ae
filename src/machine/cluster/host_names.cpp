#include "machine/cluster/host_names.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::machine {

HostNames::HostNames(std::string prefix, const std::vector<NumberRange>& ranges, std::string suffix)
    : prefix_(std::move(prefix)), suffix_(std::move(suffix)) {
  for (const NumberRange& range : ranges) {
    if (range.last - range.first >= max_hosts - count_)
      throw InputError("a platform may have at most {} hosts", max_hosts);
    by_host_.push_back({range, count_});
    count_ += range.last - range.first + 1;
  }
  by_number_ = by_host_;
  std::ranges::sort(by_number_, {}, &Run::first);
  const auto overlap = std::ranges::adjacent_find(
      by_number_, [](const Run& low, const Run& high) { return high.first <= low.last; });
  if (overlap != by_number_.end())
    throw InputError("the host {} is listed twice", quote(name_of_number(overlap[1].first)));
}

std::uint64_t HostNames::number(HostId host) const {
  const auto run = std::ranges::upper_bound(by_host_, host, {}, &Run::first_host) - 1;
  return run->first + (host - run->first_host);
}

std::optional<HostId> HostNames::find(std::string_view name) const {
  if (!name.starts_with(prefix_)) return std::nullopt;
  name.remove_prefix(prefix_.size());
  if (!name.ends_with(suffix_)) return std::nullopt;
  name.remove_suffix(suffix_.size());

  const std::optional<std::uint64_t> number = parse_whole_number(name);
  if (!number || (name.size() > 1 && name[0] == '0')) return std::nullopt;
  return find_number(*number);
}

std::optional<HostId> HostNames::find_number(std::uint64_t number) const {
  const auto run = run_from(number);
  if (run == by_number_.end() || number < run->first) return std::nullopt;
  return run->host(number);
}

// Walks up the hosts whose numbers have the same count of digits.
class HostNames::Cursor {
 public:
  Cursor(const HostNames& names, std::uint64_t lowest, std::uint64_t limit, std::size_t digits)
      : run_(names.run_from(lowest)),
        end_(names.by_number_.end()),
        limit_(limit),
        digits_(digits),
        text_(std::string(digits, '0') + names.suffix_) {
    move_to(lowest);
  }

  bool done() const { return run_ == end_ || number_ >= limit_; }
  HostId host() const { return run_->host(number_); }
  const std::string& text() const { return text_; }  // the name without its prefix

  void advance() {
    if (number_ == run_->last) ++run_;
    move_to(number_ + 1);
  }

 private:
  void move_to(std::uint64_t at_least) {
    if (run_ == end_) return;
    number_ = std::max(at_least, run_->first);
    std::to_chars(text_.data(), text_.data() + digits_, number_);
  }

  std::vector<Run>::const_iterator run_;
  std::vector<Run>::const_iterator end_;
  std::uint64_t number_ = 0;
  std::uint64_t limit_;
  std::size_t digits_;
  std::string text_;
};

// Names of equal length sort as their numbers do, so one sorted sequence for each length is merged.
std::vector<HostId> HostNames::first_by_name(HostId count) const {
  std::vector<Cursor> cursors;
  std::size_t digits = 1;
  for (std::uint64_t lowest = 0, limit = 10; lowest <= by_number_.back().last;
       lowest = limit, limit *= 10) {
    Cursor cursor(*this, lowest, limit, digits++);
    if (!cursor.done()) cursors.push_back(std::move(cursor));
  }

  std::vector<HostId> hosts(count);
  for (HostId& host : hosts) {
    const auto next = std::ranges::min_element(cursors, {}, &Cursor::text);
    host = next->host();
    next->advance();
    if (next->done()) cursors.erase(next);
  }
  return hosts;
}

std::string HostNames::name_of_number(std::uint64_t number) const {
  return prefix_ + std::to_string(number) + suffix_;
}

std::vector<HostNames::Run>::const_iterator HostNames::run_from(std::uint64_t number) const {
  return std::ranges::lower_bound(by_number_, number, {}, &Run::last);
}

}  // namespace tutti::machine

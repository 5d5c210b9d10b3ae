#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/link.hpp"

namespace tutti::machine {

struct NumberRange {
  std::uint64_t first;
  std::uint64_t last;  // included, and not below `first`
};

// Hosts called prefix + number + suffix, in the order of a list of ranges.
class HostNames {
 public:
  static constexpr std::uint64_t max_number = 999'999'999'999'999'999;

  // Throws InputError if a number is repeated, or there are more than max_hosts.
  HostNames(std::string prefix, const std::vector<NumberRange>& ranges, std::string suffix);

  HostId count() const { return count_; }
  const std::string& prefix() const { return prefix_; }
  const std::string& suffix() const { return suffix_; }
  std::vector<NumberRange> ranges() const { return {by_host_.begin(), by_host_.end()}; }

  std::uint64_t number(HostId host) const;
  std::string name(HostId host) const { return name_of_number(number(host)); }
  std::string name_of_number(std::uint64_t number) const;
  std::optional<HostId> find(std::string_view name) const;
  std::optional<HostId> find_number(std::uint64_t number) const;

  // The first `count` hosts when the names are sorted as strings: n1, n10, n11, n2.
  std::vector<HostId> first_by_name(HostId count) const;

 private:
  struct Run : NumberRange {
    HostId first_host;
    HostId host(std::uint64_t number) const { return first_host + (number - first); }
  };
  class Cursor;

  // The run that has this number, or else the next above it.
  std::vector<Run>::const_iterator run_from(std::uint64_t number) const;

  std::string prefix_;
  std::string suffix_;
  std::vector<Run> by_host_;
  std::vector<Run> by_number_;
  HostId count_ = 0;
};

}  // namespace tutti::machine

#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/link.hpp"

namespace tutti::machine {

struct LinkSpan {
  LinkId first;
  LinkId end;
};

struct LinkFactors {
  double bandwidth = 1;
  double latency = 1;
};

// The names of a machine's links, and how they differ from what its topology gives.
//
// Links come in families. The cables of the family "port" are "port-0", "port-1" and so on, and
// the two directions of a duplex cable end in "_UP" and "_DOWN".
class LinkTable {
 public:
  // Each family starts where the last one ended.
  void add_family(const std::string& name, LinkId end, bool duplex);

  // Links that are named in another way. `find` does not know them.
  void add_family(std::function<std::string(LinkId)> name_of, LinkId end);

  LinkId count() const { return families_.empty() ? 0 : families_.back().span.end; }
  std::string name(LinkId link) const;
  std::vector<std::string> family_names() const;

  // A family, a cable, or one direction of a cable.
  std::optional<LinkSpan> find(std::string_view name) const;

  // Factors on the same link multiply.
  void scale(LinkSpan span, LinkFactors factors);

  void apply_factors(std::span<Link> links) const {
    if (factors_.size() == 1) return;
    for (Link& link : links) {
      const LinkFactors& factors = std::prev(factors_.upper_bound(link.id))->second;
      link.bandwidth *= factors.bandwidth;
      link.latency *= factors.latency;
    }
  }

 private:
  struct Family {
    std::string name;
    LinkSpan span;
    LinkId links_in_cable;
    std::function<std::string(LinkId)> name_of;  // in place of `name`
  };

  const Family& family_of(LinkId link) const;
  std::optional<LinkSpan> find_cables(std::string_view name) const;

  std::vector<Family> families_;
  std::map<std::string, std::size_t, std::less<>> by_name_;
  std::map<LinkId, LinkFactors> factors_ = {{0, {}}};  // each holds up to the next
};

}  // namespace tutti::machine

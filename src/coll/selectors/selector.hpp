#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/embedded_file.hpp"
#include "coll/registry/library.hpp"
#include "coll/selectors/condition.hpp"

namespace tutti::coll {

struct Rule {
  std::vector<Condition> conditions;
  Choice choice;

  bool matches(const Call& call) const;
};

// The files of selectors/.
std::span<const EmbeddedFile> built_in_rules();

// A rule file, whose format is in docs/collectives.md. Its errors are InputErrors.
class Selector {
 public:
  // Reads only the outline, so that a run pays for no collective that it does not call.
  Selector(const Library& library, std::string origin, std::string text);
  Selector(const Selector&) = delete;
  Selector& operator=(const Selector&) = delete;

  // By the name of a built-in one, or else from a file, all of which is checked.
  static std::unique_ptr<Selector> open(const Library& library, const std::string& name_or_file);

  std::span<const Rule> rules(Collective collective);

  bool is_nccl() const { return is_nccl_; }

  // The built-in selector that takes the calls that no rule takes.
  std::string_view base() const { return base_; }

 private:
  struct Line {
    int number;
    std::string_view text;
  };

  void read_line(Line line, std::vector<Collective>& section);
  Rule parse_rule(std::string_view text, Collective collective) const;

  const Library& library_;
  std::string origin_;
  std::string text_;
  std::string_view base_ = "auto";
  bool versioned_ = false;
  bool is_nccl_ = false;
  std::array<std::vector<Line>, collective_count> lines_;
  std::array<std::optional<std::vector<Rule>>, collective_count> rules_;
};

}  // namespace tutti::coll

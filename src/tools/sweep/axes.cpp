#include "tools/sweep/axes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "base/destination.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/chooser.hpp"

namespace tutti::tools {
namespace {

using Values = std::vector<std::string>;

// A file's own name may hold a comma.
Values names_in(const std::string& list, std::string_view option) {
  if (!stamp_of(list).empty()) return {list};
  Values names;
  for (const std::string_view name : split(list, ',')) {
    if (name.empty()) throw InputError("{}: {} lists an empty name", option, quote(list));
    names.emplace_back(name);
  }
  return names;
}

// "[4,4],[8,2]" has the values "4,4" and "8,2".
Values setting_values_in(std::string_view list) {
  Values values;
  bool in_brackets = false;
  for (std::string_view piece : split(list, ',')) {
    if (in_brackets)
      values.back() += ',';
    else
      values.emplace_back();
    if (!in_brackets && piece.starts_with('[')) {
      in_brackets = true;
      piece.remove_prefix(1);
    }
    if (in_brackets && piece.ends_with(']')) {
      in_brackets = false;
      piece.remove_suffix(1);
    }
    values.back() += piece;
  }
  if (in_brackets) throw InputError("--set: {} lacks a ']'", quote(list));
  return values;
}

// In "ring,knomial,k=4", the parameter belongs to the name before it.
Values algorithms_in(std::string_view list, coll::Collective collective,
                     const std::vector<std::string>& plugins) {
  Values algorithms;
  for (const std::string_view piece : split(list, ',')) {
    if (piece == "all") {
      const coll::Chooser chooser("smpi", {}, plugins);
      for (const coll::Algorithm* algorithm : chooser.library().usable(collective))
        algorithms.emplace_back(algorithm->name);
    } else if (piece.find('=') != std::string_view::npos && !algorithms.empty()) {
      algorithms.back().append(",").append(piece);
    } else {
      algorithms.emplace_back(piece);
    }
  }
  return algorithms;
}

std::pair<std::string, std::string> name_and_list(std::string_view text, std::string_view option,
                                                  std::string_view example) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw InputError("{}: {} has no '='; write it like {}", option, quote(text), example);
  return {std::string(trim(text.substr(0, equals))), std::string(text.substr(equals + 1))};
}

void add_values(std::vector<Axis>& axes, Axis::Kind kind, const std::string& name,
                const Values& values) {
  const auto is_same = [&](const Axis& axis) { return axis.kind == kind && axis.name == name; };
  if (std::ranges::none_of(axes, is_same)) axes.push_back({kind, name});
  Values& known = std::ranges::find_if(axes, is_same)->values;
  for (const std::string& value : values) {
    if (std::ranges::find(known, value) == known.end()) known.push_back(value);
  }
}

// For an option that makes a column only if it has several values.
void add_plain_lists(std::vector<Axis>& axes, Axis::Kind kind, const std::string& name,
                     const Values& lists, scenario::Options& shared) {
  if (lists.empty()) return;
  for (const std::string& list : lists) {
    const std::vector<std::string_view> pieces = split(list, ',');
    add_values(axes, kind, name, {pieces.begin(), pieces.end()});
  }
  scenario::Options trial = shared;
  for (const std::string& value : axes.back().values) {
    try {
      axes.back().apply(value, trial);
    } catch (const InputError& error) {
      throw InputError("--{} {}: {}", name, quote(value), error.what());
    }
  }
  if (axes.back().values.size() > 1) return;
  shared = trial;
  axes.pop_back();
}

std::set<std::string> inner_figures(const Values& values) {
  std::map<std::string, std::map<double, std::string>> by_unit;
  for (const std::string& value : values) {
    double figure = 0;
    const auto [unit, error] = std::from_chars(value.data(), value.data() + value.size(), figure);
    if (error == std::errc() && std::isfinite(figure)) by_unit[unit].emplace(figure, value);
  }
  std::set<std::string> inner;
  for (const auto& [unit, figures] : by_unit) {
    for (const auto& [figure, value] : figures) {
      if (figure > figures.begin()->first && figure < figures.rbegin()->first) inner.insert(value);
    }
  }
  return inner;
}

int parse_ranks_per_host(const std::string& text) {
  const std::uint64_t count = parse_whole_number(text).value_or(0);
  if (count < 1 || count > scenario::most_ranks)
    throw InputError("write a whole number from 1 to {}", scenario::most_ranks);
  return static_cast<int>(count);
}

}  // namespace

void Axis::apply(const std::string& value, scenario::Options& options) const {
  switch (kind) {
    case Kind::platform:
      options.platform = value;
      break;
    case Kind::setting:
      options.set.push_back(name + "=" + value);
      break;
    case Kind::selector:
      options.selector = value;
      break;
    case Kind::algorithm:
      options.algorithms.push_back(name + "=" + value);
      break;
    case Kind::ranks_per_host:
      options.ranks_per_host = parse_ranks_per_host(value);
      break;
    case Kind::placement:
      if (value.empty()) throw InputError("write block, round-robin or random");
      options.placement = value;
      break;
    case Kind::core_speed:
      options.core_speed = parse_between(value, 1e-6, 1e6);
      break;
  }
}

std::vector<Axis> axes_of(const SweptLists& lists, scenario::Options& shared) {
  std::vector<Axis> axes;
  for (const std::string& list : lists.platforms)
    add_values(axes, Axis::Kind::platform, "platform", names_in(list, "--platform"));
  for (const std::string& text : lists.settings) {
    const auto [key, list] = name_and_list(text, "--set", "scale.bandwidth=1,2,4");
    add_values(axes, Axis::Kind::setting, key, setting_values_in(list));
  }
  for (const std::string& list : lists.selectors)
    add_values(axes, Axis::Kind::selector, "selector", names_in(list, "--selector"));
  for (const std::string& text : lists.algorithms) {
    const auto [name, list] = name_and_list(text, "--algorithm", "bcast=binomial,knomial");
    const coll::Collective collective = coll::parse_collective(name);
    add_values(axes, Axis::Kind::algorithm, std::string(coll::name_of(collective)),
               algorithms_in(list, collective, shared.plugins));
  }
  add_plain_lists(axes, Axis::Kind::ranks_per_host, "ranks-per-host", lists.ranks_per_host, shared);
  add_plain_lists(axes, Axis::Kind::placement, "placement", lists.placements, shared);
  add_plain_lists(axes, Axis::Kind::core_speed, "core-speed", lists.core_speeds, shared);
  for (Axis& axis : axes) {
    if (axis.kind != Axis::Kind::platform && axis.kind != Axis::Kind::selector)
      axis.inner_values = inner_figures(axis.values);
  }
  return axes;
}

}  // namespace tutti::tools

#include "tools/catalogue.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "coll/registry/notation.hpp"
#include "coll/registry/parameter_text.hpp"

namespace tutti::tools {
namespace {

using coll::Algorithm;
using coll::Alias;
using coll::Collective;

std::string details_of(const coll::Library& library, const Algorithm& algorithm,
                       Collective collective) {
  std::string text;
  const auto add = [&text](std::string_view label, std::string_view value) {
    if (!value.empty()) text += fmt::format("    {:10} {}\n", label, value);
  };
  add("cost", algorithm.cost);
  add("paper", algorithm.reference);
  for (const coll::Restriction& restriction : algorithm.restrictions)
    add("needs", restriction.what);
  for (const coll::Parameter& parameter : algorithm.parameters) {
    add("parameter", fmt::format("{}={}: {} ({})", parameter.name, usual_value_of(parameter),
                                 parameter.help, range_of(parameter, collective)));
  }
  for (const Alias* alias : library.aliases_of(algorithm, collective)) {
    add(alias->exact ? "exactly" : "nearly",
        fmt::format("{}{}{}", alias->name, alias->values.empty() ? "" : " with ", alias->values));
  }
  return text;
}

nlohmann::ordered_json entry_of(const coll::Library& library, const Algorithm& algorithm,
                                Collective collective) {
  using Json = nlohmann::ordered_json;
  Json aliases = Json::array();
  Json exact_aliases = Json::array();
  for (const Alias* alias : library.aliases_of(algorithm, collective)) {
    aliases.push_back(alias->name);
    if (alias->exact) exact_aliases.push_back(alias->name);
  }
  Json parameters = Json::array();
  for (const coll::Parameter& parameter : algorithm.parameters) {
    parameters.push_back({{"name", parameter.name},
                          {"default", usual_value_of(parameter)},
                          {"values", range_of(parameter, collective)},
                          {"help", parameter.help}});
  }
  Json needs = Json::array();
  for (const coll::Restriction& restriction : algorithm.restrictions)
    needs.push_back(restriction.what);

  return {{"collective", name_of(collective)}, {"name", algorithm.name},   {"aliases", aliases},
          {"exact_aliases", exact_aliases},    {"idea", algorithm.idea},   {"cost", algorithm.cost},
          {"reference", algorithm.reference},  {"parameters", parameters}, {"needs", needs}};
}

}  // namespace

std::string list_algorithms(const coll::Library& library, std::span<const Collective> collectives,
                            bool in_full) {
  std::string text;
  for (const Collective collective : collectives) {
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", name_of(collective));
    for (const Algorithm* algorithm : library.of(collective)) {
      if (in_full) {
        text += fmt::format("\n  {}: {}\n{}", algorithm->name, algorithm->idea,
                            details_of(library, *algorithm, collective));
      } else {
        text += fmt::format("  {:27} {}\n", algorithm->name, algorithm->idea);
      }
    }
  }
  return text;
}

std::string algorithms_as_json(const coll::Library& library,
                               std::span<const Collective> collectives) {
  auto entries = nlohmann::ordered_json::array();
  for (const Collective collective : collectives) {
    for (const Algorithm* algorithm : library.of(collective))
      entries.push_back(entry_of(library, *algorithm, collective));
  }
  return entries.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace tutti::tools

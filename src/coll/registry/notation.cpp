#include "coll/registry/notation.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/registry/parameter_text.hpp"

namespace tutti::coll {
namespace {

constexpr std::string_view selector_names[] = {
    "selector:auto", "selector:basic",     "selector:cray-mpich", "selector:default",
    "selector:impi", "selector:intel-mpi", "selector:mpich",      "selector:mvapich2",
    "selector:nccl", "selector:ompi",      "selector:openmpi",    "selector:openmpi3",
    "selector:smpi"};

constexpr int deepest_part = 8;

struct Setting {
  std::string_view key;
  std::string_view value;
};

using Settings = std::vector<Setting>;

Settings parse_settings(std::string_view text) {
  Settings settings;
  for (const std::string_view piece : split_at_any(text, ",")) {
    const std::size_t sign = piece.find('=');
    if (sign == std::string_view::npos)
      throw InputError("'{}' sets no parameter; write KEY=VALUE, as in knomial,k=4", piece);
    const Setting setting{trim(piece.substr(0, sign)), trim(piece.substr(sign + 1))};
    if (std::ranges::count(settings, setting.key, &Setting::key) > 0)
      throw InputError("the parameter '{}' is set twice", setting.key);
    settings.push_back(setting);
  }
  return settings;
}

[[noreturn]] void refuse_name(const Library& library, Collective collective,
                              std::string_view name) {
  const std::size_t colon = name.find(':');
  const std::string_view prefix = colon == std::string_view::npos ? "" : name.substr(0, colon + 1);
  std::vector<std::string> plain;
  std::vector<std::string> prefixed;
  std::string hint;
  const auto consider = [&](std::string_view alias) {
    if (alias.substr(alias.find(':') + 1) == name && hint.empty())
      hint = fmt::format("another library's name has its prefix, as in '{}'; or ", alias);
    if (!prefix.empty() && alias.starts_with(prefix) && std::ranges::count(prefixed, alias) == 0)
      prefixed.emplace_back(alias);
  };
  for (const Algorithm* algorithm : library.of(collective))
    plain.emplace_back(algorithm->name);
  for (const std::string_view selector : selector_names)
    consider(selector);
  for (const Alias& alias : library.aliases(collective))
    consider(alias.name);
  std::ranges::sort(prefixed);
  throw InputError("unknown {} algorithm '{}'; {}{}", name_of(collective), name, hint,
                   offer_choices(name, prefixed.empty() ? plain : prefixed));
}

// A choice without its values.
Choice look_up(const Library& library, Collective collective, std::string_view name) {
  Choice choice{.collective = collective, .name = std::string(name)};
  const std::span<const Alias> aliases = library.aliases(collective);
  if (const auto alias = std::ranges::find(aliases, name, &Alias::name); alias != aliases.end()) {
    choice.alias = &*alias;
    name = alias->algorithm;
  }
  for (const Algorithm* algorithm : library.of(collective)) {
    if (algorithm->name == name) choice.algorithm = algorithm;
  }
  for (const std::string_view selector : selector_names) {
    if (selector == name) choice.selector = selector.substr(selector.find(':') + 1);
  }
  if (!choice.algorithm && choice.selector.empty()) refuse_name(library, collective, name);
  return choice;
}

std::string_view head_of(std::string_view key) {
  return key.substr(0, key.find('.'));
}

void check_keys(const Choice& choice, const Settings& settings) {
  std::vector<std::string> names;
  for (const Setting& setting : settings) {
    const auto fits = [&](const Parameter& parameter) {
      const bool is_part = parameter.kind == Parameter::Kind::part;
      return parameter.name == (is_part ? head_of(setting.key) : setting.key);
    };
    if (!choice.algorithm || choice.algorithm->parameters.empty()) {
      throw InputError("{} '{}' has no parameters, so '{}' cannot be set",
                       name_of(choice.collective), choice.name, setting.key);
    }
    if (std::ranges::any_of(choice.algorithm->parameters, fits)) continue;
    for (const Parameter& parameter : choice.algorithm->parameters)
      names.emplace_back(parameter.name);
    throw InputError("{} '{}' has no parameter '{}'; {}", name_of(choice.collective), choice.name,
                     setting.key, offer_choices(setting.key, names));
  }
}

Choice build_choice(const Library& library, Collective collective, std::string_view name,
                    const Settings& given, int depth);

// Later settings win, and naming a part anew drops what was set for the one before.
Value part_value(const Library& library, const Parameter& parameter, Collective whole,
                 const Settings& settings, int depth) {
  const std::string_view usual = parameter.usual_part;
  std::string_view name = usual.substr(0, usual.find(','));
  Settings inner = parse_settings(usual.substr(name.size()));
  for (const Setting& setting : settings) {
    if (setting.key == parameter.name) {
      name = setting.value;
      inner.clear();
    } else if (head_of(setting.key) == parameter.name) {
      inner.push_back({setting.key.substr(parameter.name.size() + 1), setting.value});
    }
  }
  if (name == parameter::selected) {
    if (inner.empty()) return {};
    throw InputError("set '{}' to an algorithm before its parameter '{}'", parameter.name,
                     inner.front().key);
  }
  const Collective collective = parameter.collective.value_or(whole);
  return {.part = std::make_shared<const Choice>(
              build_choice(library, collective, name, inner, depth + 1))};
}

Value plain_value(const Choice& choice, const Parameter& parameter, const Settings& settings) {
  Value value{parameter.usual};
  for (const Setting& setting : settings) {
    if (setting.key != parameter.name) continue;
    const std::optional<Value> parsed = parse_value(parameter, setting.value);
    if (!parsed) {
      throw InputError("{} '{}': {} cannot be '{}'; it is {}", name_of(choice.collective),
                       choice.name, parameter.name, setting.value,
                       range_of(parameter, choice.collective));
    }
    value = *parsed;
  }
  return value;
}

// Puts each part before its own parameters, in whatever order they were typed.
Settings outermost_first(Settings settings) {
  std::ranges::stable_sort(settings, {},
                           [](const Setting& one) { return std::ranges::count(one.key, '.'); });
  return settings;
}

Choice build_choice(const Library& library, Collective collective, std::string_view name,
                    const Settings& given, int depth) {
  if (depth > deepest_part)
    throw InputError("'{}' is a part more than {} levels deep", name, deepest_part);
  Choice choice = look_up(library, collective, name);
  Settings settings = outermost_first(parse_settings(choice.alias ? choice.alias->values : ""));
  settings.insert(settings.end(), given.begin(), given.end());
  check_keys(choice, settings);
  if (!choice.algorithm) return choice;
  for (const Parameter& parameter : choice.algorithm->parameters) {
    choice.values.push_back(parameter.kind == Parameter::Kind::part
                                ? part_value(library, parameter, collective, settings, depth)
                                : plain_value(choice, parameter, settings));
  }
  return choice;
}

// Appends the settings that turn `usual`, a choice of the same algorithm, into `choice`.
void append_differences(const Library& library, const Choice& choice, const Choice& usual,
                        const std::string& prefix, std::string& text) {
  for (std::size_t index = 0; index < choice.values.size(); ++index) {
    const Parameter& parameter = choice.algorithm->parameters[index];
    const std::string key = prefix + std::string(parameter.name);
    const std::string value = text_of(parameter, choice.values[index]);
    const bool differs = value != text_of(parameter, usual.values[index]);
    if (differs) text.append(text.empty() ? "" : ",").append(key).append("=").append(value);
    if (const Choice* part = choice.values[index].part.get()) {
      const Choice usual_part = differs ? build_choice(library, part->collective, part->name, {}, 0)
                                        : *usual.values[index].part;
      append_differences(library, *part, usual_part, key + ".", text);
    }
  }
}

}  // namespace

Choice parse_choice(const Library& library, Collective collective, std::string_view text) {
  const std::string_view name = text.substr(0, text.find(','));
  const Settings given = outermost_first(parse_settings(text.substr(name.size())));
  return build_choice(library, collective, trim(name), given, 0);
}

Choice parse_forced_choice(const Library& library, std::string_view text) {
  const std::size_t sign = text.find_first_of("=,");
  if (sign == std::string_view::npos || text[sign] != '=') {
    throw InputError("'{}' is not COLLECTIVE=NAME[,KEY=VALUE...], as in bcast=knomial,k=4", text);
  }
  return parse_choice(library, parse_collective(trim(text.substr(0, sign))), text.substr(sign + 1));
}

std::string parameters_of(const Library& library, const Choice& choice) {
  std::string text;
  if (choice.values.empty()) return text;
  const Choice usual = build_choice(library, choice.collective, choice.algorithm->name, {}, 0);
  append_differences(library, choice, usual, "", text);
  return text;
}

}  // namespace tutti::coll

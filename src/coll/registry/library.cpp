#include "coll/registry/library.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/aliases/table.hpp"
#include "coll/registry/plugin_loader.hpp"

namespace tutti::coll {

void add_built_in(Registry& registry);

namespace {

std::string_view type_name(Slot slot) {
  constexpr std::string_view names[] = {"Peers", "Buffer", "Blocks",       "Root",    "Context",
                                        "int",   "Count",  "enum or bool", "Factors", "Part"};
  return names[static_cast<int>(slot)];
}

std::vector<Slot> operands_of(Collective collective) {
  const Traits& traits = traits_of(collective);
  std::vector<Slot> slots{Slot::peers};
  const auto add_operand = [&](Extent extent) {
    if (extent == Extent::none) return;
    const bool single = extent == Extent::one_block || extent == Extent::one_block_at_root;
    slots.push_back(single && traits.output != Extent::each_neighbor ? Slot::buffer : Slot::blocks);
  };
  if (!traits.has(Traits::works_in_output)) add_operand(traits.input);
  add_operand(traits.output);
  return slots;
}

void bind_arguments(Algorithm& algorithm, Collective collective) {
  std::vector<Slot> taken;
  for (const Argument& argument : algorithm.run.arguments()) {
    if (argument.slot <= Slot::blocks) taken.push_back(argument.slot);
  }
  const std::vector<Slot> needed = operands_of(collective);
  if (taken == needed && algorithm.run.bind(algorithm.parameters)) return;
  std::string types;
  for (const Slot slot : needed)
    types.append(types.empty() ? "" : ", ").append(type_name(slot));
  for (const Parameter& parameter : algorithm.parameters)
    types += fmt::format(", Named<{}, \"{}\">", type_name(slot_for(parameter)), parameter.name);
  throw InputError("{} '{}': its function must take ({}), and may take a Context and a Root too",
                   name_of(collective), algorithm.name, types);
}

void check_name(std::string_view name) {
  const auto is_plain = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_';
  };
  if (name.empty() || name == parameter::selected || !std::ranges::all_of(name, is_plain)) {
    throw InputError("'{}' cannot name an algorithm; use lower-case letters, digits and '_'", name);
  }
}

void add_aliases(const aliases::Table& table, const aliases::Row& row, std::vector<Alias>& list) {
  const std::string_view algorithm = row.meaning.substr(0, row.meaning.find(','));
  const bool exact = row.match != aliases::nearest;
  for (const std::string_view name : words(row.names)) {
    list.push_back(
        {.name = std::string(table.prefix).append(name),
         .algorithm = algorithm,
         .values = row.meaning.substr(std::min(algorithm.size() + 1, row.meaning.size())),
         .exact = exact,
         .skips_empty_calls =
             row.match == aliases::exact_skipping_empty || (exact && table.skips_empty_calls),
         .restriction = row.restriction,
         .fallback = row.fallback});
  }
}

bool fits(std::string_view name, std::string_view pattern) {
  return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                : name == pattern;
}

}  // namespace

Library::Library(const std::vector<std::string>& plugins) {
  add_built_in(*this);
  load_plugins(plugins, *this);
  for (const aliases::Table* table : {&aliases::openmpi, &aliases::mpich, &aliases::smpi}) {
    for (const aliases::Row& row : table->rows) {
      for (const std::string_view pattern : words(row.collectives)) {
        for (const Collective collective : all_collectives()) {
          if (fits(name_of(collective), pattern))
            add_aliases(*table, row, aliases_[static_cast<int>(collective)]);
        }
      }
    }
  }
}

void Library::add(Algorithm algorithm) {
  check_name(algorithm.name);
  if (algorithm.collectives.empty())
    throw InputError("the algorithm '{}' names no collective", algorithm.name);
  Algorithm& added = algorithms_.emplace_back(std::move(algorithm));
  for (const Collective collective : added.collectives) {
    if (!added.stored) bind_arguments(added, collective);
    auto& list = by_collective_[static_cast<int>(collective)];
    const auto place = std::ranges::lower_bound(list, added.name, {}, &Algorithm::name);
    if (place != list.end() && (*place)->name == added.name)
      throw InputError("{} already has an algorithm '{}'", name_of(collective), added.name);
    list.insert(place, &added);
  }
}

std::vector<const Algorithm*> Library::usable(Collective collective, bool on_gpus) const {
  std::vector<const Algorithm*> found;
  for (const Algorithm* algorithm : of(collective)) {
    if (on_gpus || !algorithm->needs_gpus()) found.push_back(algorithm);
  }
  return found;
}

std::vector<const Alias*> Library::aliases_of(const Algorithm& algorithm,
                                              Collective collective) const {
  std::vector<const Alias*> found;
  for (const Alias& alias : aliases(collective)) {
    if (alias.algorithm == algorithm.name) found.push_back(&alias);
  }
  return found;
}

}  // namespace tutti::coll

#include "os/fibers/modules/statics.hpp"

#include <algorithm>

namespace tutti::os {
namespace {

// Changing one address takes as long as swapping this many bytes.
constexpr std::uint64_t cost_of_pointer = 32;

}  // namespace

bool Statics::are_worth_copying(Modules modules) {
  std::uint64_t bytes = 0;
  for (const Module* module : modules)
    bytes += module->bytes_of_variables();
  return bytes > most_swapped;
}

void Statics::add(Modules modules, bool may_copy, std::span<const Range> loose) {
  copies_all_ = copies_all_ && may_copy && mapper_.can_map_all(modules);
  const bool copies = may_copy && (copies_all_ || has_copies() || are_worth_copying(modules));
  References references;
  for (const Module* module : modules)
    references[module] = copies || has_copies() ? module->references() : std::vector<Reference>();

  const auto copy = [this](const auto& original) {
    const std::optional<Copies> made = copies_all_ ? mapper_.map(original) : std::nullopt;
    if (made) copies_.push_back(*made);
    copies_all_ = made.has_value();
  };
  if (copies && !copies_all_) copy_costliest(modules, references);
  for (const Module* module : modules)
    copy(*module);
  std::ranges::for_each(loose, copy);

  for (const Module* module : modules)
    add_module(*module, references[module]);
  for (const Range variables : loose)
    add_loose(variables);
  if (has_copies()) redirect_shared_modules();
  require_room();
}

// One at a time, since each copy makes the modules that refer to it dearer to swap.
void Statics::copy_costliest(Modules modules, const References& references) {
  struct Candidate {
    const Module* module;
    std::uint64_t cost;
  };
  std::vector<Candidate> left;
  const auto charge_for = [&](const Copies& copies) {
    for (auto& [module, cost] : left) {
      for (const Reference& reference : references.at(module))
        cost += Range{copies.original, copies.size}.holds(reference.target) ? cost_of_pointer : 0;
    }
  };
  const auto total = [&] {
    std::uint64_t sum = 0;
    for (const Candidate& candidate : left)
      sum += candidate.cost;
    return sum;
  };

  for (const Module* module : modules)
    left.push_back({module, module->bytes_of_variables()});
  std::ranges::for_each(copies_, charge_for);
  while (total() > most_swapped) {
    const auto costliest = std::ranges::max_element(left, {}, &Candidate::cost);
    const std::optional<Copies> copies = mapper_.map(*costliest->module);
    left.erase(costliest);
    if (copies) charge_for(copies_.emplace_back(*copies));
  }
}

void Statics::add_module(const Module& module, const std::vector<Reference>& references) {
  seen_.insert(&module.place());
  FirstValues& values = first_values_[&module];
  const std::uint64_t copied_before = swapped_.bytes_per_rank();
  const bool is_copied = copies_of(module.image().begin) != nullptr;
  for (const Variables& variables : is_copied ? module.writable_segments() : module.variables())
    values.add(is_copied ? variables : swapped_.add(variables));
  bytes_per_rank_ +=
      values.bytes() - std::min(values.bytes(), swapped_.bytes_per_rank() - copied_before);

  if (!is_copied && has_copies()) module.unprotect();
  for (const Reference& reference : references) {
    const std::optional<RanksPointer> pointer = pointer_for(reference);
    if (pointer && values.holds(pointer->place))
      values.add(*pointer);
    else if (pointer)
      swapped_.add(*pointer);
  }
}

// They too refer to the program: to its operator new, or its copy of stdout.
void Statics::redirect_shared_modules() {
  for (const link_map* place : Module::loaded()) {
    if (!seen_.insert(place).second) continue;
    const Module module(*place);
    for (const Reference& reference : module.named_references()) {
      const std::optional<RanksPointer> pointer = pointer_for(reference);
      if (!pointer) continue;
      make_writable({pointer->place, sizeof(void*)});
      swapped_.add(*pointer);
    }
  }
}

void Statics::add_loose(Range variables) {
  FirstValues& values = loose_[variables.begin];
  const Variables all{variables, variables.size};
  values.add(copies_of(variables.begin) != nullptr ? all : swapped_.add(all));
  std::vector<Reference> words;
  add_words(variables, words);
  for (const Reference& word : words) {
    if (const std::optional<RanksPointer> pointer = pointer_for(word)) values.add(*pointer);
  }
}

void Statics::initialise_loose() const {
  for (const auto& [address, values] : loose_)
    values.write(running_copy, address_in_running_copy(address) - address);
}

void Statics::initialise(const Module& module, bool again) const {
  const std::uint64_t shift = address_in_running_copy(module.image().begin) - module.image().begin;
  const FirstValues& values = first_values_.at(&module);
  if (again) values.clear(shift);
  values.write(running_copy, shift);
}

const Copies* Statics::copies_of(std::uint64_t address) const {
  const auto found = std::ranges::find_if(copies_, [=](const Copies& each) {
    return Range{each.original, each.size}.holds(address);
  });
  return found == copies_.end() ? nullptr : &*found;
}

std::optional<RanksPointer> Statics::pointer_for(const Reference& reference) const {
  const Copies* const copies = copies_of(reference.target);
  if (copies == nullptr) return std::nullopt;
  return RanksPointer{reference.place, copies->address_for(0, word_at(reference.place)),
                      copies->stride};
}

void Statics::require_room() const {
  require_memory(ranks_, bytes_per_rank_ + swapped_.bytes_per_rank());
}

}  // namespace tutti::os

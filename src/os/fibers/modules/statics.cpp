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

void Statics::add(Modules modules, bool may_copy) {
  const bool copies = may_copy && (has_copies() || are_worth_copying(modules));
  References references;
  for (const Module* module : modules)
    references[module] = copies || has_copies() ? module->references() : std::vector<Reference>();
  if (copies) copy_costliest(modules, references);
  for (const Module* module : modules)
    add_module(*module, references[module]);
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
  loose_.add(swapped_.add(Variables{variables, variables.size}));
  std::vector<Reference> words;
  add_words(variables, words);
  for (const Reference& word : words) {
    if (const std::optional<RanksPointer> pointer = pointer_for(word)) loose_.add(*pointer);
  }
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

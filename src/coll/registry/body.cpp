#include "coll/registry/body.hpp"

#include <algorithm>

#include "coll/registry/algorithm.hpp"
#include "coll/registry/collectives.hpp"

namespace tutti::coll {

Arguments::Arguments(const Call& call, const Choice& choice, const Context& context, bool rotate)
    : call_(call),
      choice_(choice),
      context_(context),
      first_(rotate ? call.root : 0),
      input_is_next_(!traits_of(call.collective).has(Traits::works_in_output)) {}

std::size_t Arguments::next_parameter() {
  return choice_.algorithm->run.bound_[parameter_++];
}

const Blocks& Arguments::next_operand() {
  return std::exchange(input_is_next_, false) ? call_.input : call_.output;
}

Peers Arguments::take(std::type_identity<Peers>) const {
  return call_.peers.from(first_);
}

Buffer Arguments::take(std::type_identity<Buffer>) {
  const Blocks& operand = next_operand();
  return operand.size() > 0 ? operand[0] : Buffer{};
}

Blocks Arguments::take(std::type_identity<Blocks>) {
  return next_operand().from(first_);
}

Count Arguments::take(std::type_identity<Count>) {
  const Count bytes = choice_.values[next_parameter()].number;
  return bytes == 0 ? 0 : std::max<Count>(1, bytes / std::max<Count>(1, call_.unit_bytes));
}

Part Arguments::take(std::type_identity<Part>) {
  const std::size_t index = next_parameter();
  return {choice_.algorithm->parameters[index].collective.value_or(call_.collective),
          choice_.values[index].part.get(), context_};
}

bool Body::bind(std::span<const Parameter> parameters) {
  bound_.clear();
  for (const Argument& argument : arguments_) {
    if (argument.slot < Slot::integer) continue;
    const auto found = std::ranges::find_if(parameters, [&](const Parameter& parameter) {
      return slot_for(parameter) == argument.slot &&
             (argument.name.empty() || argument.name == parameter.name) &&
             std::ranges::count(bound_, std::size_t(&parameter - parameters.data())) == 0;
    });
    if (found == parameters.end()) return false;
    bound_.push_back(found - parameters.begin());
  }
  return bound_.size() == parameters.size();
}

}  // namespace tutti::coll

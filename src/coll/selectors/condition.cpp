#include "coll/selectors/condition.hpp"

#include <algorithm>
#include <cctype>

#include "base/input_error.hpp"
#include "base/units.hpp"
#include "coll/language/layout.hpp"
#include "coll/registry/call_size.hpp"

namespace tutti::coll {

struct Measure {
  std::string_view name;
  bool is_flag;
  bool (*applies)(const Traits& traits);
  std::int64_t (*of)(const Call& call);
};

namespace {

bool always(const Traits&) {
  return true;
}

bool to_reductions(const Traits& traits) {
  return traits.has(Traits::reduces);
}

std::int64_t total_of(const Call& call) {
  const Blocks& blocks = telling_blocks(call);
  return blocks.count() * call.unit_bytes * (call.peers.size() / blocks.size());
}

std::int64_t has_equal_blocks(const Call& call) {
  const Blocks& blocks = telling_blocks(call);
  if (!blocks.listed()) return blocks[0].count * blocks.size() == blocks.count() ? 1 : 0;
  for (int index = 1; index < blocks.size(); ++index) {
    if (blocks[index].count != blocks[0].count) return 0;
  }
  return 1;
}

// The part of a composition that runs on some of the ranks counts as having a node for each.
std::int64_t nodes_in(const Call& call) {
  return call.peers.is_whole() ? call.surroundings->layout().nodes().size() : call.peers.size();
}

std::int64_t ranks_per_node(const Call& call) {
  return call.peers.is_whole() ? call.surroundings->layout().nodes().largest() : 1;
}

std::int64_t has_consecutive_nodes(const Call& call) {
  return !call.peers.is_whole() || call.surroundings->layout().nodes().consecutive() ? 1 : 0;
}

using Number = std::int64_t;

constexpr Measure measures[] = {
    {"ranks", false, always, [](const Call& call) -> Number { return call.peers.size(); }},
    {"ranks_floor2", false, always,
     [](const Call& call) -> Number { return floor_power_of_two(call.peers.size()); }},
    {"nodes", false, always, nodes_in},
    {"ranks_per_node", false, always, ranks_per_node},
    {"bytes", false, has_common_size, block_bytes},
    {"total", false, has_common_size, total_of},
    {"count", false, to_reductions, [](const Call& call) { return call.input.count(); }},
    {"element", false, to_reductions, [](const Call& call) { return call.unit_bytes; }},
    {"power_of_two", true, always,
     [](const Call& call) -> Number { return is_power_of_two(call.peers.size()); }},
    {"even", true, always, [](const Call& call) -> Number { return call.peers.size() % 2 == 0; }},
    {"consecutive_nodes", true, always, has_consecutive_nodes},
    {"equal_blocks", true, has_common_size, has_equal_blocks},
    {"in_place", true, always, [](const Call& call) -> Number { return call.in_place; }},
    {"commutative", true, to_reductions,
     [](const Call& call) -> Number { return call.commutative; }},
    {"builtin_op", true, to_reductions, [](const Call& call) -> Number { return call.builtin_op; }},
    {"builtin_type", true, to_reductions,
     [](const Call& call) -> Number { return call.builtin_type; }},
};

const Measure& find_measure(std::string_view name, Collective collective) {
  const Traits& traits = traits_of(collective);
  const Measure* found = std::ranges::find(measures, name, &Measure::name);
  const bool known = found != std::end(measures);
  if (known && found->applies(traits)) return *found;
  std::vector<std::string> names;
  for (const Measure& measure : measures) {
    if (measure.applies(traits)) names.emplace_back(measure.name);
  }
  if (!known) throw InputError("unknown test '{}'; {}", name, offer_choices(name, names));
  throw InputError("the ranks of {} have no common '{}' to test; {}", traits.name, name,
                   offer_choices("", names));
}

}  // namespace

Condition::Condition(std::string_view text, Collective collective) {
  const std::size_t sign = text.find_first_of("<=>");
  if (sign == std::string_view::npos) {
    if_equal_ = text.starts_with('!');
    if_greater_ = !if_equal_;
    left_ = &find_measure(text.substr(if_equal_ ? 1 : 0), collective);
    if (!left_->is_flag) throw InputError("compare '{0}' with something: {0}<8", left_->name);
    return;
  }
  const std::size_t end = std::min(text.find_first_not_of("<=>", sign), text.size());
  const std::string_view relation = text.substr(sign, end - sign);
  const std::string_view bound = text.substr(end);
  const bool known = relation.size() == 1 || relation == "<=" || relation == ">=";
  if (!known || sign == 0 || bound.empty() || text[sign - 1] == '!')
    throw InputError("'{}' is not a test; write one with <, <=, =, >= or >, as in ranks<8", text);
  if_less_ = relation.starts_with('<');
  if_equal_ = relation.ends_with('=');
  if_greater_ = relation.starts_with('>');
  left_ = &find_measure(text.substr(0, sign), collective);
  if (left_->is_flag) throw InputError("'{0}' is not a number; write {0} or !{0}", left_->name);
  if (std::isalpha(static_cast<unsigned char>(bound.front()))) {
    right_ = &find_measure(bound, collective);
  } else {
    bound_ = parse_bytes(bound);
  }
}

std::string_view Condition::measure() const {
  return left_->name;
}

bool Condition::holds(const Call& call) const {
  const std::int64_t left = left_->of(call);
  const std::int64_t right = right_ ? right_->of(call) : bound_;
  if (left == right) return if_equal_;
  return left < right ? if_less_ : if_greater_;
}

}  // namespace tutti::coll

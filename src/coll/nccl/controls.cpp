#include "coll/nccl/controls.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "coll/language/layout.hpp"

namespace tutti::coll::nccl {
namespace {

// NCCL_ALGO writes "NVLSTree" where a tuner's file has "nvls_tree".
int index_of_word(std::string_view word, std::span<const char* const> names) {
  std::vector<std::string> joined(names.begin(), names.end());
  for (int index = 0; index < std::ssize(joined); ++index) {
    std::erase(joined[index], '_');
    if (same_but_for_case(word, joined[index])) return index;
  }
  throw InputError("there is no {}; {}", quote(word), offer_choices(word, joined));
}

// "ring,tree", "^ll128" or "ring;allreduce:tree".
Controls::Masks parse_clauses(std::string_view text, std::span<const char* const> names) {
  Controls::Masks masks;
  masks.fill(~0U);
  bool is_first = true;
  for (const std::string_view clause : split_at_any(text, ";")) {
    const std::size_t colon = clause.find(':');
    if (!std::exchange(is_first, false) && colon == clause.npos)
      throw InputError("a clause after the first names its collective, as in allreduce:{}", clause);
    const std::string_view list = trim(clause.substr(colon + 1));
    const bool excludes = list.starts_with('^');
    unsigned mask = 0;
    for (const std::string_view word : split_at_any(list.substr(excludes ? 1 : 0), ","))
      mask |= 1U << index_of_word(word, names);
    if (excludes) mask = ~mask;
    if (colon == clause.npos)
      masks.fill(mask);
    else
      masks[index_of_word(trim(clause.substr(0, colon)), collective_names)] = mask;
  }
  return masks;
}

int parse_channels(std::string_view text) {
  return std::clamp(static_cast<int>(parse_between(text, -2, 1e6)), 0, most_channels);
}

}  // namespace

Controls::Controls(std::span<const std::string> variables, bool ordered_nics)
    : ll128_between_nodes(ordered_nics) {
  shapes.fill(~0U);
  protocols.fill(~0U);
  for (const std::string_view variable : variables) {
    const std::string_view name = variable.substr(0, variable.find('='));
    const std::string_view value = trim(variable.substr(variable.find('=') + 1));
    try {
      if (name == "NCCL_ALGO") shapes = parse_clauses(value, shape_names);
      if (name == "NCCL_PROTO") protocols = parse_clauses(value, protocol_names);
      if (name == "NCCL_MIN_NCHANNELS") least_channels = std::max(parse_channels(value), 1);
      if (name == "NCCL_MAX_NCHANNELS" && parse_channels(value) > 0)
        greatest_channels = parse_channels(value);
      if (name == "NCCL_NVLS_ENABLE") nvls = parse_between(value, 0, 2) > 0;
      if (name == "NCCL_PXN_DISABLE") pxn = parse_between(value, 0, 1) == 0;
    } catch (const InputError& error) {
      throw InputError("{}={}: {}", name, quote(value), error.what());
    }
  }
  least_channels = std::min(least_channels, greatest_channels);
}

bool Controls::allows(const Call& call, Shape shape, GpuProtocol protocol) const {
  const auto index =
      std::ranges::find(tuned_collectives, call.collective) - tuned_collectives.begin();
  // The high bits are set in a mask that names only what it leaves out, or nothing.
  const bool is_named = protocols[index] < 1U << protocol_names.size();
  if (protocol == GpuProtocol::ll128 && !ll128_between_nodes && !is_named &&
      call.surroundings->layout().nodes().size() > 1)
    return false;
  return (nvls || (shape != Shape::nvls && shape != Shape::nvls_tree)) &&
         (shapes[index] >> static_cast<int>(shape) & 1) != 0 &&
         (protocols[index] >> static_cast<int>(protocol) & 1) != 0;
}

}  // namespace tutti::coll::nccl

#include "api/mpi/datatype/elements.hpp"

#include <algorithm>

#include "api/mpi/datatype/derived_type.hpp"

namespace tutti::mpi {
namespace {

// The start of a sequence of basic types, measured both ways.
struct Prefix {
  std::int64_t bytes = 0;
  std::int64_t elements = 0;
};

// Lengthens the prefix by up to `copies` of a type, as long as its `measure` stays within `limit`.
// Returns whether they all fitted.
bool lengthen(Prefix& prefix, std::int64_t Prefix::*measure, std::int64_t limit,
              const Datatype& type, std::int64_t copies) {
  const Prefix one{type.size(), type.shape().elements};
  const std::int64_t whole = std::min(copies, (limit - prefix.*measure) / one.*measure);
  prefix.bytes = checked_sum(prefix.bytes, type.bytes(whole));
  prefix.elements += whole * one.elements;
  if (whole == copies) return true;
  if (prefix.*measure == limit) return false;

  if (const DerivedType* derived = as_derived(type)) {
    derived->for_each_member([&](const Datatype& member, std::int64_t member_copies) {
      return lengthen(prefix, measure, limit, member, member_copies);
    });
  } else if (const PredefinedFacts& pair = facts(*type.id()); pair.group == TypeGroup::pair) {
    const Prefix with_value{prefix.bytes + size_of(pair.number), prefix.elements + 1};
    if (with_value.*measure <= limit) prefix = with_value;
  }
  return false;
}

Prefix longest_prefix(std::int64_t Prefix::*measure, std::int64_t limit, const Datatype& type) {
  Prefix prefix;
  if (type.size() > 0) lengthen(prefix, measure, limit, type, INT64_MAX);
  return prefix;
}

}  // namespace

std::optional<std::int64_t> count_in(std::int64_t bytes, const Datatype& type) {
  if (bytes == 0) return 0;
  if (type.size() == 0 || bytes % type.size() != 0) return std::nullopt;
  return bytes / type.size();
}

std::optional<std::int64_t> elements_in(std::int64_t bytes, const Datatype& type) {
  const Prefix prefix = longest_prefix(&Prefix::bytes, bytes, type);
  return prefix.bytes == bytes ? std::optional(prefix.elements) : std::nullopt;
}

std::int64_t bytes_of_elements(std::int64_t elements, const Datatype& type) {
  return longest_prefix(&Prefix::elements, elements, type).bytes;
}

}  // namespace tutti::mpi

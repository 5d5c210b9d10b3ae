#include "api/mpi/datatype/signature.hpp"

#include <array>
#include <optional>

#include "api/mpi/datatype/derived_type.hpp"

namespace tutti::mpi {
namespace {

// A signature is `any_type`, one more than a predefined type's id, or a digest with this bit set.
constexpr Signature digest_bit = Signature{1} << 31;

const Datatype* predefined_type_of(Signature signature) {
  if (signature == any_type || signature > predefined_count) return nullptr;
  return &Datatype::of(static_cast<Predefined>(signature - 1));
}

// Programs take the signs of characters lightly.
TypeDigest digest_of_number(Number number) {
  return TypeDigest::of(static_cast<int>(number == Number::u8 ? Number::i8 : number));
}

// Of the first bytes of one element. Bytes that end within a number agree with nothing whole.
TypeDigest digest_of_predefined(const Datatype& type, std::int64_t bytes) {
  constexpr int broken_number = 99;
  const PredefinedFacts& about = facts(*type.id());
  const TypeDigest first = digest_of_number(about.number);
  if (bytes == size_of(about.number)) return first;
  if (bytes < type.size()) return TypeDigest::of(broken_number);
  return first.then(digest_of_number(about.group == TypeGroup::pair ? about.index : about.number));
}

TypeDigest digest_of(const Datatype& type, std::int64_t bytes);

TypeDigest digest_of_element(const Datatype& type, std::int64_t bytes) {
  if (bytes == 0) return {};
  const DerivedType* derived = as_derived(type);
  if (derived == nullptr) return digest_of_predefined(type, bytes);
  const bool is_whole = bytes == type.size();
  if (is_whole && derived->digest) return *derived->digest;

  TypeDigest digest;
  derived->for_each_member([&](const Datatype& member, std::int64_t copies) {
    const std::int64_t taken = std::min(bytes, copies * member.size());
    digest = digest.then(digest_of(member, taken));
    bytes -= taken;
    return bytes > 0;
  });
  if (is_whole) derived->digest = digest;
  return digest;
}

// Of the first bytes of an endless row of elements.
TypeDigest digest_of(const Datatype& type, std::int64_t bytes) {
  if (type.size() == 0) return {};
  const TypeDigest whole = digest_of_element(type, type.size()).repeated(bytes / type.size());
  return whole.then(digest_of_element(type, bytes % type.size()));
}

Signature as_digest(const Datatype& type, std::uint64_t bytes) {
  return digest_of(type, static_cast<std::int64_t>(bytes)).hash() | digest_bit;
}

Signature as_digest(Signature signature, std::uint64_t bytes) {
  const Datatype* type = predefined_type_of(signature);
  return type ? as_digest(*type, bytes) : signature;
}

Signature find_period(const Datatype& type) {
  return digest_of_element(type, type.size()).hash_of_period() | digest_bit;
}

}  // namespace

Signature period_of(const Datatype& type) {
  return type.signature() == mixed_types ? find_period(type) : period_of(type.signature());
}

Signature period_of(Signature signature) {
  const Datatype* type = predefined_type_of(signature);
  if (type == nullptr) return signature;
  static std::array<Signature, predefined_count> periods{};
  Signature& period = periods[signature - 1];
  if (period == any_type) period = find_period(*type);
  return period;
}

Signature signature_of_predefined(Predefined id) {
  const bool is_untyped = id == Predefined::byte || id == Predefined::packed;
  return is_untyped ? any_type : static_cast<Signature>(id) + 1;
}

Signature signature_of_members(const Datatype& derived) {
  std::optional<Signature> common;
  as_derived(derived)->for_each_member([&](const Datatype& member, std::int64_t /*copies*/) {
    const Signature own = member.signature();
    common = !common || own == any_type || own == common ? own : mixed_types;
    return own != any_type;
  });
  return common.value_or(any_type);
}

Signature signature_of_mixed(const Datatype& type, std::int64_t count) {
  return as_digest(type, type.bytes(count));
}

bool agree(Signature one, Signature other, std::uint64_t bytes) {
  if (one == other || one == any_type || other == any_type) return true;
  return as_digest(one, bytes) == as_digest(other, bytes);
}

bool fits(Signature sent, std::uint64_t bytes, const Datatype& type) {
  if (sent == any_type || type.signature() == any_type) return true;
  return as_digest(sent, bytes) == as_digest(type, bytes);
}

bool types_agree(const Datatype& one, const Datatype& other, std::uint64_t bytes) {
  if (&one == &other || bytes == 0) return true;
  if (one.signature() == other.signature() && one.signature() != mixed_types) return true;
  return one.signature() == any_type || fits(as_digest(one, bytes), bytes, other);
}

std::string_view name_of_signature(Signature signature) {
  if (const Datatype* type = predefined_type_of(signature)) return type->name();
  return signature == any_type ? "untyped data" : "mixed types";
}

}  // namespace tutti::mpi

#include "api/mpi/datatype/external32.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "api/mpi/datatype/derived_type.hpp"
#include "api/mpi/datatype/quad.hpp"

namespace tutti::mpi {
namespace {

static_assert(std::endian::native == std::endian::little);

using NumberBytes = std::array<std::byte, 16>;

template <typename From, typename To>
void change_format(NumberBytes& bytes) {
  From from;
  std::memcpy(&from, bytes.data(), sizeof from);
  const auto to = static_cast<To>(from);
  std::memcpy(bytes.data(), &to, sizeof to);
}

// Calls visit(number, its bytes in external32) for each number of the elements, in order.
template <typename Visit>
void for_each_number(const Datatype& type, std::int64_t count, Visit& visit) {
  if (type.size() == 0) return;
  for (std::int64_t i = 0; i < count; ++i) {
    if (const DerivedType* derived = as_derived(type)) {
      derived->for_each_member([&](const Datatype& member, std::int64_t copies) {
        for_each_number(member, copies, visit);
        return true;
      });
      continue;
    }
    const PredefinedFacts& basic = facts(*type.id());
    visit(basic.number, basic.external_bytes);
    if (basic.group == TypeGroup::complex) visit(basic.number, basic.external_bytes);
    if (basic.group == TypeGroup::pair) visit(basic.index, size_of(basic.index));
  }
}

}  // namespace

void to_external32(const std::byte* native, std::int64_t count, const Datatype& type,
                   std::byte* external) {
  auto convert = [&](Number number, std::int64_t external_bytes) {
    NumberBytes bytes{};
    std::copy_n(native, size_of(number), bytes.begin());
    native += size_of(number);
    if (number == Number::extended) change_format<long double, Quad>(bytes);
    external = std::reverse_copy(bytes.begin(), bytes.begin() + external_bytes, external);
  };
  for_each_number(type, count, convert);
}

void from_external32(const std::byte* external, std::int64_t count, const Datatype& type,
                     std::byte* native) {
  auto convert = [&](Number number, std::int64_t external_bytes) {
    NumberBytes bytes{};
    if (number == Number::i64 && *external >= std::byte{0x80}) bytes.fill(std::byte{0xff});
    std::reverse_copy(external, external + external_bytes, bytes.begin());
    external += external_bytes;
    if (number == Number::extended) change_format<Quad, long double>(bytes);
    native = std::copy_n(bytes.begin(), size_of(number), native);
  };
  for_each_number(type, count, convert);
}

}  // namespace tutti::mpi

#pragma once

// Between the ABI's constants and the enumerations of the MPI layer.

#include <mpi.h>

#include <array>
#include <optional>

namespace tutti::abi {

template <class Enum>
struct Meaning {
  int value;
  Enum meaning;
};

template <class Enum>
inline constexpr std::array<Meaning<Enum>, 0> meanings{};

struct ErrorName {
  int code;
  const char* name;
  const char* text;
};

}  // namespace tutti::abi

#include "meanings.inc"

namespace tutti::abi {

template <class Enum>
constexpr std::optional<Enum> meaning_of(int value) {
  for (const Meaning<Enum>& each : meanings<Enum>) {
    if (each.value == value) return each.meaning;
  }
  return std::nullopt;
}

template <class Enum>
constexpr int value_of(Enum meaning) {
  static_assert(!meanings<Enum>.empty(), "the table of constants has none of this kind");
  for (const Meaning<Enum>& each : meanings<Enum>) {
    if (each.meaning == meaning) return each.value;
  }
  return MPI_UNDEFINED;
}

}  // namespace tutti::abi

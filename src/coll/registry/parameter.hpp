#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "coll/language/call.hpp"

namespace tutti::coll {

// Something that users can set, as in `knomial,k=4`. Make one with the functions below, which say
// what type of argument the algorithm's function takes for it.
struct Parameter {
  enum class Kind : std::uint8_t { integer, size, choice, factors, part };

  Kind kind = Kind::integer;
  std::string_view name;
  std::string_view help;
  std::int64_t usual = 0;
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::vector<std::string_view> choices;
  std::string_view usual_part;
  std::optional<Collective> collective;
};

// A string literal as the argument of a template.
template <std::size_t size>
struct Literal {
  constexpr Literal(const char (&given)[size]) { std::copy_n(given, size, text); }

  char text[size]{};
};

// An argument that gets the parameter of that name, and is used as its Type: `Named<int, "k"> k`.
template <class Type, Literal name>
struct Named {
  operator Type() const { return value; }

  Type value;
};

template <class Type, Literal name>
requires std::is_class_v<Type>
struct Named<Type, name> : Type {
};

namespace parameter {

// As the name of a part: whatever the user or the selector chooses for the part's collective.
inline constexpr std::string_view selected = "selected";

// An `int`.
Parameter integer(std::string_view name, int usual, int least, int most, std::string_view help);

// The integer `k`, from 2 up.
Parameter radix(int usual);

// A `Count`. Users give bytes, such as 8KiB, and the function gets units: at least 1, but 0 for 0.
Parameter size(std::string_view name, Count usual_bytes, std::string_view help);

// The size `segment`, where 0 means no cutting.
Parameter segment(Count usual_bytes = 0);

// An enum whose values are in the order of `choices`, or a `bool` for two. The first is the
// default.
Parameter choice(std::string_view name, std::vector<std::string_view> choices,
                 std::string_view help);

// `Factors`. Users write 4x4x2. The default is `auto`, which is an empty list.
Parameter factors(std::string_view name, std::string_view help);

// A `Part`: an algorithm of the given collective. Its own parameters are set as in `inter.k=4`.
Parameter part(std::string_view name, Collective collective, std::string_view usual,
               std::string_view help);

// A `Part` of the same collective as the whole.
Parameter part(std::string_view name, std::string_view usual, std::string_view help);

}  // namespace parameter

}  // namespace tutti::coll

#pragma once

// Joins an algorithm's function, with its own typed arguments, to the calls that it serves.

#include <cstdint>
#include <span>
#include <tuple>
#include <type_traits>
#include <vector>

#include "coll/registry/parameter.hpp"
#include "coll/registry/part.hpp"

namespace tutti::coll {

// The types that an algorithm's function can take. From `integer` on, they are for parameters.
enum class Slot : std::uint8_t {
  peers,
  buffer,
  blocks,
  root,
  context,
  integer,
  size,
  choice,
  factors,
  part,
};

struct Argument {
  Slot slot;
  std::string_view name{};  // if it is Named
};

// The type of the argument for a parameter.
constexpr Slot slot_for(const Parameter& parameter) {
  constexpr Slot for_kind[] = {Slot::integer, Slot::size, Slot::choice, Slot::factors, Slot::part};
  return for_kind[static_cast<int>(parameter.kind)];
}

// Hands out the arguments of one call, in the function's order.
class Arguments {
 public:
  // With `rotate`, peers and blocks are numbered from the root.
  Arguments(const Call& call, const Choice& choice, const Context& context, bool rotate);

  template <class Type>
  Type next() {
    return take(std::type_identity<Type>{});
  }

 private:
  Peers take(std::type_identity<Peers>) const;
  Buffer take(std::type_identity<Buffer>);
  Blocks take(std::type_identity<Blocks>);
  Root take(std::type_identity<Root>) const { return {call_.root}; }
  Context take(std::type_identity<Context>) const { return context_; }
  Count take(std::type_identity<Count>);
  Factors take(std::type_identity<Factors>) { return choice_.values[next_parameter()].factors; }
  Part take(std::type_identity<Part>);

  template <class Number>
  requires std::is_scalar_v<Number> Number take(std::type_identity<Number>) {
    return static_cast<Number>(choice_.values[next_parameter()].number);
  }

  template <class Type, Literal name>
  Named<Type, name> take(std::type_identity<Named<Type, name>>) {
    return {next<Type>()};
  }

  std::size_t next_parameter();
  const Blocks& next_operand();

  const Call& call_;
  const Choice& choice_;
  const Context& context_;
  int first_;
  bool input_is_next_;
  std::size_t parameter_ = 0;
};

template <class Type>
constexpr Slot slot_of() {
  if (std::is_same_v<Type, Peers>) return Slot::peers;
  if (std::is_same_v<Type, Buffer>) return Slot::buffer;
  if (std::is_same_v<Type, Blocks>) return Slot::blocks;
  if (std::is_same_v<Type, Root>) return Slot::root;
  if (std::is_same_v<Type, Context>) return Slot::context;
  if (std::is_same_v<Type, Count>) return Slot::size;
  if (std::is_same_v<Type, Factors>) return Slot::factors;
  if (std::is_same_v<Type, Part>) return Slot::part;
  return std::is_same_v<Type, int> ? Slot::integer : Slot::choice;
}

template <class Type>
inline constexpr Argument argument_of{slot_of<Type>()};

template <class Type, Literal name>
inline constexpr Argument argument_of<Named<Type, name>>{slot_of<Type>(), name.text};

// An algorithm's function, whatever its arguments.
class Body {
 public:
  Body() = default;

  template <class... Types>
  Body(Schedule (*function)(Types...))
      : function_(reinterpret_cast<Erased>(function)), invoke_(&invoke<Types...>) {
    static_assert((!std::is_reference_v<Types> && ...), "a schedule takes its arguments by value");
    static constexpr Argument arguments[] = {argument_of<Types>...};
    arguments_ = arguments;
  }

  // Gives each parameter to the argument of its name and type. An argument without a name takes the
  // first parameter of its type that is left. False unless that pairs them all.
  bool bind(std::span<const Parameter> parameters);

  std::span<const Argument> arguments() const { return arguments_; }
  Schedule operator()(Arguments arguments) const { return invoke_(function_, arguments); }

 private:
  friend class Arguments;
  using Erased = void (*)();

  template <class... Types>
  static Schedule invoke(Erased function, Arguments& arguments) {
    // Braces fix the order of evaluation.
    return std::apply(reinterpret_cast<Schedule (*)(Types...)>(function),
                      std::tuple<Types...>{arguments.next<Types>()...});
  }

  Erased function_ = nullptr;
  Schedule (*invoke_)(Erased, Arguments&) = nullptr;
  std::span<const Argument> arguments_;
  std::vector<std::size_t> bound_;  // the parameters, in the order in which the function takes them
};

}  // namespace tutti::coll

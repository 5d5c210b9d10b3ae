#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "api/mpi/ref.hpp"

namespace tutti::mpi {

enum class BuiltinOp : std::uint8_t {
  max,
  min,
  sum,
  prod,
  land,
  band,
  lor,
  bor,
  lxor,
  bxor,
  minloc,
  maxloc,
  replace,
  no_op,
};

// A program's own function. Only the bindings know how to call it.
struct UserFunction {
  std::function<void(void* in, void* inout, std::int64_t count, std::int32_t type_handle)> call;
  std::int64_t max_count = INT32_MAX;  // that one call can take
};

inline constexpr std::size_t builtin_op_count = static_cast<std::size_t>(BuiltinOp::no_op) + 1;

// All ranks share the built-in ops.
class Op : public Object {
 public:
  explicit Op(BuiltinOp builtin);
  Op(UserFunction user, bool commutative) : user_(std::move(user)), commutative_(commutative) {}

  static const Op& of(BuiltinOp builtin) { return builtins_[static_cast<std::size_t>(builtin)]; }

  bool is_builtin() const { return user_.call == nullptr; }
  bool commutative() const { return commutative_; }
  BuiltinOp builtin() const { return builtin_; }
  const UserFunction& user() const { return user_; }
  std::string_view name() const;

 private:
  static const std::array<Op, builtin_op_count> builtins_;

  UserFunction user_;
  BuiltinOp builtin_ = BuiltinOp::no_op;
  bool commutative_;
};

}  // namespace tutti::mpi

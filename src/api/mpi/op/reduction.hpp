#pragma once

#include <cstddef>
#include <cstdint>

#include "api/mpi/datatype/datatype.hpp"
#include "api/mpi/op/loops.hpp"
#include "api/mpi/op/op.hpp"
#include "coll/memory/reducer.hpp"

namespace tutti::mpi {

// An op on elements of one type. It is cheap to copy, and outlives the handles of both.
class Reduction final : public coll::Reducer {
 public:
  // Throws if the op is not defined on the type.
  Reduction(const Op& op, const Datatype& type);

  bool commutative() const { return op_->commutative(); }
  bool is_builtin() const { return op_->is_builtin(); }
  const Op& op() const { return *op_; }
  const Datatype& type() const { return *type_; }

  // inout = in op inout, on packed elements.
  void apply(const std::byte* in, std::byte* inout, std::int64_t count) const override {
    if (is_builtin())
      loop_(in, inout, count);
    else
      apply_user_function(in, inout, count);
  }

  // The same on elements in the type's own layout.
  void apply_unpacked(const void* in, void* inout, std::int64_t count) const;

 private:
  void apply_user_function(const std::byte* in, std::byte* inout, std::int64_t count) const;
  void call_user_function(const void* in, void* inout, std::int64_t count) const;

  Ref<const Op> op_;
  TypeRef type_;
  std::int32_t type_handle_;  // as it was when the operation began
  ReduceLoop loop_ = nullptr;
};

}  // namespace tutti::mpi

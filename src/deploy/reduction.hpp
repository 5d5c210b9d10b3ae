#pragma once

#include <memory>

#include "coll/memory/reducer.hpp"
#include "deploy/datatype.hpp"

namespace tutti::deploy {

// One of MPI's own, as against one of MPI_Op_create.
bool is_builtin_op(Handle op);

// An op on packed elements of one type. The library applies it, so it knows the op's language.
class Reduction final : public coll::Reducer {
 public:
  Reduction(Handle op, const Datatype& type, Handle self)
      : op_(op), type_(type), is_plain_(type.is_plain()), self_(self) {}

  void apply(const std::byte* in, std::byte* inout, std::int64_t count) const override;

  // The library's first.
  int error() const { return error_; }

 private:
  int apply_unpacked(const std::byte* in, std::byte* inout, int count) const;

  Handle op_;
  Datatype type_;
  bool is_plain_;
  Handle self_;
  mutable int error_ = real.MPI_SUCCESS;
};

}  // namespace tutti::deploy

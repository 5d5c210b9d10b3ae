#include "api/mpi/op/reduction.hpp"

#include <algorithm>
#include <vector>

#include "api/mpi/datatype/fortran_types.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

ReduceLoop builtin_loop(const Op& op, const Datatype& type) {
  if (op.builtin() == BuiltinOp::replace || op.builtin() == BuiltinOp::no_op)
    fail(ErrorClass::op, "{} is only for one-sided communication", op.name());

  if (const DerivedType* derived = as_derived(type)) {
    const Contents& contents = derived->contents();
    if (contents.combiner != Combiner::dup && !is_f90(contents.combiner))
      fail(ErrorClass::op,
           "{} is not defined on a derived datatype; use a predefined one, or MPI_Op_create",
           op.name());
    return builtin_loop(op, *contents.types.front());
  }
  const ReduceLoop loop = find_loop(op.builtin(), *type.id());
  if (!loop) fail(ErrorClass::op, "{} is not defined on {}", op.name(), type.name());
  return loop;
}

// Elements in their type's own layout, aligned as they would be in the program's memory. There is
// room for their whole extents, as a user's function may assign a struct with its padding.
class UnpackedCopy {
 public:
  UnpackedCopy(const std::byte* packed, std::int64_t count, const Datatype& type) {
    const Shape all = type.shape().repeated(count, type.extent());
    const std::int64_t lowest = std::min(all.true_lower, all.lower.at);
    const std::int64_t start = lowest & -std::int64_t{alignof(std::max_align_t)};
    memory_.resize(std::max(all.true_upper, all.upper.at) - start);
    buffer_ = displaced(memory_.data(), -start);
    type.unpack(packed, all.size, buffer_, count);
  }

  void* buffer() const { return buffer_; }

 private:
  std::vector<std::byte> memory_;
  std::byte* buffer_;
};

bool is_aligned_for(const Datatype& type, const std::byte* buffer) {
  return (reinterpret_cast<std::uintptr_t>(buffer) & (type.shape().alignment - 1)) == 0;
}

}  // namespace

Reduction::Reduction(const Op& op, const Datatype& type)
    : op_(op),
      type_(type),
      type_handle_(type.handle()),
      loop_(op.is_builtin() ? builtin_loop(op, type) : nullptr) {}

void Reduction::apply_unpacked(const void* in, void* inout, std::int64_t count) const {
  if (!is_builtin()) return call_user_function(in, inout, count);
  if (type_->offset_if_in_one_piece(count))
    return loop_(displaced(in, 0), displaced(inout, 0), count);

  const std::int64_t bytes = type_->bytes(count);
  std::vector<std::byte> left(bytes);
  std::vector<std::byte> right(bytes);
  type_->pack(in, count, left.data());
  type_->pack(inout, count, right.data());
  loop_(left.data(), right.data(), count);
  type_->unpack(right.data(), bytes, inout, count);
}

void Reduction::apply_user_function(const std::byte* in, std::byte* inout,
                                    std::int64_t count) const {
  if (count == 0 || type_->size() == 0) return;
  if (type_->extent() == type_->size() && type_->pattern().is_one_run()) {
    std::byte* const left = displaced(in, -type_->pattern().offset);
    std::byte* const right = displaced(inout, -type_->pattern().offset);
    if (is_aligned_for(*type_, left) && is_aligned_for(*type_, right))
      return call_user_function(left, right, count);
  }
  const UnpackedCopy left(in, count, *type_);
  const UnpackedCopy right(inout, count, *type_);
  call_user_function(left.buffer(), right.buffer(), count);
  type_->pack(right.buffer(), count, inout);
}

void Reduction::call_user_function(const void* in, void* inout, std::int64_t count) const {
  const UserFunction& user = op_->user();
  for (std::int64_t done = 0; done < count;) {
    const std::int64_t piece = std::min(count - done, user.max_count);
    const std::int64_t offset = done * type_->extent();
    user.call(displaced(in, offset), displaced(inout, offset), piece, type_handle_);
    done += piece;
  }
}

}  // namespace tutti::mpi

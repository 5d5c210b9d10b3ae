#include "deploy/reduction.hpp"

#include <algorithm>
#include <climits>

namespace tutti::deploy {
namespace {

// Elements in their type's own layout, aligned as they would be in the program's memory. There is
// room for their whole extents, as a user's function may assign a struct with its padding.
class RoomForElements {
 public:
  RoomForElements(const Datatype& type, std::int64_t count) {
    long lower = 0, extent = 0, true_lower = 0, true_extent = 0;
    real.MPI_Type_get_extent(type.handle, &lower, &extent);
    real.MPI_Type_get_true_extent(type.handle, &true_lower, &true_extent);
    const long last = (count - 1) * extent;
    const long begin = std::min({true_lower, lower, lower + extent}) + std::min(last, 0L);
    const long end =
        std::max({true_lower + true_extent, lower, lower + extent}) + std::max(last, 0L);
    const long aligned = begin & -long{alignof(std::max_align_t)};
    memory_ = std::make_unique_for_overwrite<std::byte[]>(end - aligned);
    buffer_ = displaced(memory_.get(), -aligned);
  }

  void* buffer() const { return buffer_; }

 private:
  std::unique_ptr<std::byte[]> memory_;
  void* buffer_;
};

}  // namespace

bool is_builtin_op(Handle op) {
  return op == real.MPI_SUM || op == real.MPI_MAX || op == real.MPI_MIN || op == real.MPI_PROD ||
         op == real.MPI_LAND || op == real.MPI_BAND || op == real.MPI_LOR || op == real.MPI_BOR ||
         op == real.MPI_LXOR || op == real.MPI_BXOR || op == real.MPI_MINLOC ||
         op == real.MPI_MAXLOC;
}

void Reduction::apply(const std::byte* in, std::byte* inout, std::int64_t count) const {
  constexpr std::int64_t most_at_once = INT_MAX / 2;
  for (std::int64_t first = 0; first < count && error_ == real.MPI_SUCCESS; first += most_at_once) {
    const int length = static_cast<int>(std::min(count - first, most_at_once));
    const std::int64_t offset = first * type_.size;
    error_ = is_plain_
                 ? real.MPI_Reduce_local(in + offset, inout + offset, length, type_.handle, op_)
                 : apply_unpacked(in + offset, inout + offset, length);
  }
}

int Reduction::apply_unpacked(const std::byte* in, std::byte* inout, int count) const {
  const RoomForElements left(type_, count);
  const RoomForElements right(type_, count);
  type_.unpack(in, left.buffer(), count, self_);
  type_.unpack(inout, right.buffer(), count, self_);
  const int error = real.MPI_Reduce_local(left.buffer(), right.buffer(), count, type_.handle, op_);
  return error != real.MPI_SUCCESS ? error : type_.pack(right.buffer(), count, inout, self_);
}

}  // namespace tutti::deploy

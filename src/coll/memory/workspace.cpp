#include "coll/memory/workspace.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/prefetch.hpp"

namespace tutti::coll {
namespace {

// Visits two rows of pieces in step, cut wherever either has a break.
void for_each_pair(const Pieces& left, const Pieces& right, auto visit) {
  auto next = right.buffers().begin();
  const auto end = right.buffers().end();
  Buffer other;
  for (Buffer one : left.buffers()) {
    while (!one.empty()) {
      if (other.empty() && next == end) return;
      if (other.empty()) other = *next++;
      const Count length = std::min(one.count, other.count);
      visit(one.first(length), other.first(length));
      one = one.slice(length, one.count - length);
      other = other.slice(length, other.count - length);
    }
  }
}

}  // namespace

Workspace::Workspace(BlockPool& pool, const Locator* locator, const Operands* operands,
                     Count unit_bytes, bool commutative)
    : pool_(pool),
      locator_(locator),
      operands_(operands ? std::optional(*operands) : std::nullopt),
      unit_bytes_(unit_bytes),
      commutative_(commutative) {}

Workspace::~Workspace() {
  for (const Scratch& scratch : scratch_) {
    if (scratch.data) pool_.release(scratch.data, scratch.bytes);
  }
}

std::byte* Workspace::at(Buffer buffer) const {
  if (locator_ && buffer.area < Area::first_scratch) return locator_->locate(address_of(buffer));
  return reinterpret_cast<std::byte*>(address_of(buffer));
}

// The reducer, and the starts of the buffers: all of them, if the messages are short.
void Workspace::prefetch() const {
  if (!has_data() || operands_->reducer == nullptr) return;
  prefetch_bytes(operands_->reducer, 48);
  prefetch_bytes(reinterpret_cast<const void*>(operands_->output), 1);
  if (!scratch_.empty()) prefetch_bytes(scratch_.front().data, 1);
}

Buffer Workspace::allocate(Count count) {
  const auto area = static_cast<std::size_t>(Area::first_scratch) + scratch_.size();
  if (has_data()) scratch_.push_back({pool_.acquire(bytes(count)), bytes(count)});
  return {static_cast<Area>(area), 0, count};
}

void Workspace::free(Buffer scratch) {
  Scratch& freed = scratch_[scratch_index(scratch.area)];
  pool_.release(std::exchange(freed.data, nullptr), freed.bytes);
  while (!scratch_.empty() && scratch_.back().data == nullptr)
    scratch_.pop_back();
}

void Workspace::copy(const Pieces& from, const Pieces& to) {
  if (!has_data()) return;
  for_each_pair(from, to, [this](Buffer source, Buffer target) {
    if (address_of(source) != address_of(target) && !is_final(target))
      std::memmove(at(target), at(source), bytes(source.count));
  });
}

void Workspace::combine(const step::Combine& step) {
  if (!has_data()) return;
  for_each_pair(step.operand, step.result,
                [&](Buffer operand, Buffer result) { combine(operand, result, step.side); });
}

void Workspace::combine(Buffer operand, Buffer result, Side side) {
  const Reducer& reducer = *operands_->reducer;
  if (side == Side::left || commutative_)
    return reducer.apply(at(operand), at(result), result.count);

  // An MPI operator overwrites its right operand, and this one must stay as it is.
  const Buffer spare = allocate(operand.count);
  copy(operand, spare);
  reducer.apply(at(result), at(spare), result.count);
  copy(spare, result);
  free(spare);
}

}  // namespace tutti::coll

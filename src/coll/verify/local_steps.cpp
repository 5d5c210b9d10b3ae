// How the Machine moves symbols, and its steps that involve no other rank.

#include <algorithm>
#include <tuple>

#include "coll/verify/fault.hpp"
#include "coll/verify/machine.hpp"

namespace tutti::coll::verify {
namespace {

bool same_pieces(const Pieces& one, const Pieces& other) {
  return std::ranges::equal(one.buffers(), other.buffers(), [](Buffer a, Buffer b) {
    return a.area == b.area && a.offset == b.offset && a.count == b.count;
  });
}

void check_operands(SymbolicMemory& memory, Branch branch, const Pieces& from, const Pieces& to) {
  if (from.count() != to.count())
    throw Fault("takes {} units into a buffer of {}", from.count(), to.count());
  for (const Buffer piece : to.buffers())
    memory.access(piece, SymbolicMemory::Access::write, branch);
  for (const Buffer piece : from.buffers()) {
    memory.access(piece, SymbolicMemory::Access::read, branch);
    for (const Buffer target : to.buffers()) {
      const Count first = std::max(piece.offset, target.offset);
      const Count end = std::min(piece.offset + piece.count, target.offset + target.count);
      if (piece.area == target.area && first < end)
        throw Fault("both reads and writes {}", memory.place(piece.area, first));
    }
  }
}

}  // namespace

void Machine::load(int rank, std::span<const Buffer> pieces) {
  carried_.clear();
  for (const Buffer piece : pieces) {
    for (const Cell& cell : memory(rank).cells(piece)) {
      if (!carried_.empty() && carried_.back().symbol.after(carried_.back().count) == cell.symbol)
        carried_.back().count += cell.count;
      else
        carried_.push_back({cell.symbol, cell.count});
    }
  }
}

// Calls `put(area, cell, symbol)` for each cell of the pieces, with what was loaded for it.
void Machine::unload(int rank, std::span<const Buffer> pieces, auto put) {
  auto next = carried_.begin();
  for (Buffer piece : pieces) {
    while (!piece.empty()) {
      const Count length = std::min(piece.count, next->count);
      for (Cell& cell : memory(rank).cells(piece.first(length)))
        put(piece.area, cell, next->symbol.after(cell.offset - piece.offset));
      piece = piece.slice(length, piece.count - length);
      *next = {next->symbol.after(length), next->count - length};
      if (next->count == 0) ++next;
    }
  }
}

void Machine::store(int rank, std::span<const Buffer> pieces, std::uint32_t step) {
  unload(rank, pieces, [&](Area area, Cell& cell, Symbol symbol) {
    if (memory(rank).keeps(area)) return;
    cell.symbol = symbol;
    cell.written_in = step;
  });
}

void Machine::copy(int rank, Branch branch, const step::Copy& step) {
  const std::uint32_t number = next_step(rank);
  if (same_pieces(step.from, step.to)) return;
  check_operands(memory(rank), branch, step.from, step.to);
  load(rank, step.from.buffers());
  store(rank, step.to.buffers(), number);
}

void Machine::combine(int rank, Branch branch, const step::Combine& step) {
  const std::uint32_t number = next_step(rank);
  if (!reduces_ && !step.result.empty()) throw Fault("reduces in a collective that has no op");
  check_operands(memory(rank), branch, step.operand, step.result);
  load(rank, step.operand.buffers());

  // Neighbouring cells mostly have the same contributors, which are then joined once.
  SetId left = Symbol::nobody;
  SetId right = Symbol::nobody;
  SetId joined = Symbol::nobody;
  unload(rank, step.result.buffers(), [&](Area area, Cell& cell, Symbol operand) {
    Symbol& result = cell.symbol;
    const auto where = [&] { return memory(rank).place(area, cell.offset); };
    if (!operand.defined() || !result.defined())
      throw Fault("reduces data that were never written, at {}", where());
    if (operand.position != result.position) {
      throw Fault("reduces element {} with element {}, at {}", operand.position, result.position,
                  where());
    }

    std::pair sides(operand.contributors, result.contributors);
    if (step.side == Side::right) std::swap(sides.first, sides.second);
    if (sides != std::pair(left, right)) {
      std::tie(left, right) = sides;
      if (const std::optional<int> twice = sets_.common(left, right))
        throw Fault("reduces the contribution of rank {} twice, at {}", *twice, where());
      joined = sets_.join(left, right);
    }
    result.contributors = joined;
    cell.written_in = number;
  });
}

}  // namespace tutti::coll::verify

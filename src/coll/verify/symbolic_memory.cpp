#include "coll/verify/symbolic_memory.hpp"

#include <algorithm>

#include "coll/verify/fault.hpp"

namespace tutti::coll::verify {
namespace {

// Listed blocks may have a gap after them.
Count end_of(const Blocks& blocks) {
  Count end = blocks.count();
  for (int block = 0; blocks.listed() && block < blocks.size(); ++block)
    end = std::max(end, blocks[block].offset + blocks[block].count + 1);
  return end;
}

// Makes a cell begin at `offset`, and gives its index. The search starts at the cell `from`.
std::size_t cut_at(std::vector<Cell>& cells, Count offset, std::size_t from) {
  std::size_t index = from;
  if (cells[index].offset + cells[index].count < offset) {
    const auto after =
        std::upper_bound(cells.begin() + from, cells.end(), offset,
                         [](Count wanted, const Cell& cell) { return wanted < cell.offset; });
    index = after - cells.begin() - 1;
  }
  const Count head = offset - cells[index].offset;
  if (head == 0) return index;
  if (head == cells[index].count) return index + 1;
  Cell tail = cells[index];
  tail.offset = offset;
  tail.count -= head;
  tail.symbol = tail.symbol.after(head);
  cells[index].count = head;
  cells.insert(cells.begin() + index + 1, tail);
  return index + 1;
}

}  // namespace

void SymbolicMemory::reset(const Call& call, Count most_scratch) {
  sizes_.clear();
  branches_.assign(1, {});
  input_ = call.input;
  output_ = call.output;
  scratch_left_ = most_scratch;
  output_is_final_ = call.collective == Collective::bcast && call.peers.me() == call.root;
  const Symbol own{static_cast<SetId>(call.peers.me()), 0};
  add_area(end_of(input_), own);
  add_area(end_of(output_), output_is_final_ ? own : Symbol{});
}

Area SymbolicMemory::add_area(Count count, Symbol content) {
  if (areas_.size() == sizes_.size()) areas_.emplace_back();
  areas_[sizes_.size()].assign(1, {.count = count, .symbol = content});
  sizes_.push_back(count);
  return static_cast<Area>(sizes_.size() - 1);
}

Area SymbolicMemory::add_scratch(Count count) {
  if (count < 0) throw Fault("asks for {} units of scratch space", count);
  if (count > scratch_left_)
    throw Fault("asks for scratch space out of all proportion to the data");
  scratch_left_ -= count;
  return add_area(count, {});
}

std::span<Cell> SymbolicMemory::cells(Buffer buffer) {
  if (buffer.empty()) return {};
  std::vector<Cell>& area = areas_[static_cast<std::size_t>(buffer.area)];
  const std::size_t first = cut_at(area, buffer.offset, 0);
  const std::size_t last = cut_at(area, buffer.offset + buffer.count, first);
  return {area.data() + first, last - first};
}

std::vector<Cell> SymbolicMemory::all_cells() const {
  std::vector<Cell> units;
  for (const std::vector<Cell>& area : std::span(areas_).first(sizes_.size())) {
    for (const Cell& cell : area) {
      for (Count unit = 0; cell.symbol.defined() && unit < cell.count; ++unit)
        units.push_back({cell.offset + unit, 1, cell.symbol.after(unit)});
    }
  }
  return units;
}

std::span<Cell> SymbolicMemory::access(Buffer buffer, Access access, Branch branch) {
  const bool writes = access == Access::write;
  const char* verb = writes ? "writes" : "reads";
  if (static_cast<std::size_t>(buffer.area) >= sizes_.size())
    throw Fault("{} scratch space that it never asked for", verb);
  const Count size = whole(buffer.area).count;
  if (buffer.offset < 0 || buffer.count < 0 || buffer.count > size - buffer.offset) {
    const Count outside = buffer.offset < 0 ? buffer.offset : std::max(size, buffer.offset);
    throw Fault("{} {}, which is outside the buffer", verb, place(buffer.area, outside));
  }
  if (writes && buffer.area == Area::input)
    throw Fault("writes {}, but the input is read-only", place(buffer.area, buffer.offset));

  const std::span<Cell> used = cells(buffer);
  for (Cell& cell : used) {
    if (writes ? cell.in_flight != 0 : cell.in_flight == Cell::receiving) {
      throw Fault("{} {} while a {} of it is in flight", verb, place(buffer.area, cell.offset),
                  cell.in_flight == Cell::receiving ? "receive" : "send");
    }
    if (branch != main_branch) check_race(cell, buffer.area, access, branch);
  }
  return used;
}

Branch SymbolicMemory::add_branch(Branch parent, std::uint32_t fork) {
  branches_.push_back({parent, fork});
  return static_cast<Branch>(branches_.size() - 1);
}

// Whether they descend from different branches of one fork. A parent has a lower number.
bool SymbolicMemory::side_by_side(Branch one, Branch other) const {
  while (one != other) {
    if (one < other) std::swap(one, other);
    if (branches_[one].fork == branches_[other].fork) return true;
    one = branches_[one].parent;
  }
  return false;
}

void SymbolicMemory::check_race(Cell& cell, Area area, Access access, Branch branch) const {
  const bool writes = access == Access::write;
  const bool by_rival = side_by_side(branch, cell.last_branch);
  if (!by_rival && cell.last_branch != branch) {
    cell.branch_wrote = false;
    cell.branches_read = false;
  }
  if (writes ? by_rival || cell.branches_read : by_rival && cell.branch_wrote) {
    throw Fault("uses {} in a race with a schedule that runs beside it", place(area, cell.offset));
  }
  cell.last_branch = branch;
  cell.branch_wrote = cell.branch_wrote || writes;
  cell.branches_read = cell.branches_read || by_rival;
}

std::string SymbolicMemory::place(Area area, Count offset) const {
  if (area >= Area::first_scratch) {
    return fmt::format("unit {} of scratch block {}", offset,
                       static_cast<int>(area) - static_cast<int>(Area::first_scratch));
  }
  const char* name = area == Area::input ? "input" : "output";
  const Blocks& blocks = area == Area::input ? input_ : output_;
  for (int index = 0; index < blocks.size(); ++index) {
    const Buffer block = blocks[index];
    if (offset >= block.offset && offset < block.offset + block.count)
      return fmt::format("unit {} of {} block {}", offset - block.offset, name, index);
  }
  return fmt::format("unit {} of the {}", offset, name);
}

}  // namespace tutti::coll::verify

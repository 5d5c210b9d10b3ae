#include "coll/verify/definition.hpp"

#include <algorithm>

#include "coll/registry/collectives.hpp"
#include "coll/verify/fault.hpp"

namespace tutti::coll::verify {
namespace {

// What a block must hold: the inputs of the ranks `first` to `last`, from `position` on, combined.
struct Expected {
  int first;
  int last;
  Count position;
};

// A block that must stay as it was.
constexpr Expected untouched{0, -1, 0};

// The block that a neighbour sends along the edge that is number `edge` among the rank's sources.
int block_of_neighbor(const Call& call, const Call& neighbor, const std::vector<int>& sources,
                      int edge) {
  if (traits_of(call.collective).input == Extent::one_block) return 0;
  if (call.surroundings->is_cartesian()) return edge ^ 1;

  // Parallel edges pair up in order.
  auto earlier = std::count(sources.begin(), sources.begin() + edge, sources[edge]);
  const std::vector<int> destinations = neighbor.surroundings->destinations(sources[edge]);
  int block = 0;
  while (destinations[block] != call.peers.me() || earlier-- > 0)
    ++block;
  return block;
}

Expected expected_in(std::span<const Call> calls, int rank, int block) {
  const Call& call = calls[rank];
  const int last = call.peers.size() - 1;
  const auto from = [&](int source, int its_block) {
    return Expected{source, source, calls[source].input[its_block].offset};
  };

  switch (call.collective) {
    case Collective::bcast:
      return {call.root, call.root, 0};
    case Collective::gather:
    case Collective::gatherv:
    case Collective::allgather:
    case Collective::allgatherv:
      return from(block, 0);
    case Collective::scatter:
    case Collective::scatterv:
      return from(call.root, rank);
    case Collective::alltoall:
    case Collective::alltoallv:
    case Collective::alltoallw:
      return from(block, rank);
    case Collective::reduce:
    case Collective::allreduce:
      return {0, last, 0};
    case Collective::reduce_scatter:
    case Collective::reduce_scatter_block:
      return {0, last, call.input[rank].offset};
    case Collective::scan:
      return {0, rank, 0};
    case Collective::exscan:
      return {0, rank - 1, 0};
    default:
      const std::vector<int> sources = call.surroundings->sources(rank);
      if (sources[block] == Surroundings::no_neighbor) return untouched;
      return from(sources[block], block_of_neighbor(call, calls[sources[block]], sources, block));
  }
}

std::string ranks_between(int first, int last) {
  return first == last ? fmt::format("rank {}", first) : fmt::format("ranks {} to {}", first, last);
}

bool has_contributors(const RankSets& sets, SetId set, Expected expected) {
  return sets.lowest(set) == expected.first && sets.highest(set) == expected.last &&
         sets.size(set) == expected.last - expected.first + 1;
}

std::string what_is_wrong(const RankSets& sets, Symbol symbol, Expected expected) {
  const std::string wanted =
      fmt::format("unit {} of {}", expected.position, ranks_between(expected.first, expected.last));
  if (!symbol.defined()) return "holds nothing; it should hold " + wanted;
  const SetId set = symbol.contributors;
  if (symbol.position == expected.position && has_contributors(sets, set, expected))
    return "was not reduced in the order of the ranks";
  for (int rank = expected.first; rank <= expected.last && expected.first < expected.last; ++rank) {
    if (!sets.contains(set, rank)) return fmt::format("lacks the contribution of rank {}", rank);
  }
  return fmt::format("holds unit {} of {}; it should hold {}", symbol.position,
                     ranks_between(sets.lowest(set), sets.highest(set)), wanted);
}

[[noreturn]] void blame(Machine& machine, int rank, Count offset, const std::string& problem) {
  SymbolicMemory& memory = machine.memory(rank);
  const std::uint32_t step = memory.cells({Area::output, offset, 1})[0].written_in;
  throw Fault(
      "{}: {} {}",
      step > 0 ? machine.name_of_step(rank, step) : fmt::format("rank {}, at the end", rank),
      memory.place(Area::output, offset), problem);
}

void check_output(Machine& machine, std::span<const Call> calls, int rank) {
  const Call& call = calls[rank];
  const RankSets& sets = machine.sets();
  SymbolicMemory& memory = machine.memory(rank);

  for (int index = 0; index < call.output.size(); ++index) {
    const Buffer block = call.output[index];
    Expected expected = expected_in(calls, rank, index);
    if (expected.last < expected.first) continue;
    for (Cell& cell : memory.cells(block)) {
      const Symbol symbol = cell.symbol;
      const bool right = symbol.defined() && symbol.position == expected.position &&
                         has_contributors(sets, symbol.contributors, expected) &&
                         (call.commutative || sets.in_order(symbol.contributors));
      if (!right) blame(machine, rank, cell.offset, what_is_wrong(sets, symbol, expected));
      cell.written_in = 0;
      expected.position += cell.count;
    }
  }

  // MPI leaves the result of an exscan at rank 0 undefined.
  if (call.collective == Collective::exscan) return;
  for (const Cell& cell : memory.cells(memory.whole(Area::output))) {
    if (cell.written_in > 0) blame(machine, rank, cell.offset, "must not be written");
  }
}

void check_same_brackets(Machine& machine, int rank) {
  const RankSets& sets = machine.sets();
  for (const Cell& first : machine.memory(0).cells(machine.memory(0).whole(Area::output))) {
    for (const Cell& cell : machine.memory(rank).cells({Area::output, first.offset, first.count})) {
      if (sets.brackets(cell.symbol.contributors) == sets.brackets(first.symbol.contributors))
        continue;
      blame(machine, rank, cell.offset,
            "was combined in another order than at rank 0, so floating-point results would "
            "differ; an algorithm that cannot help this has needs::associative");
    }
  }
}

void check_barrier(const Machine& machine, int rank, int ranks) {
  for (int other = 0; other < ranks; ++other) {
    if (!machine.sets().contains(machine.heard_from(rank), other))
      throw Fault("rank {}, at the end: it may leave before rank {} has entered", rank, other);
  }
}

}  // namespace

void check_result(Machine& machine, std::span<const Call> calls) {
  const int ranks = static_cast<int>(calls.size());
  for (int rank = 0; rank < ranks; ++rank) {
    if (calls[rank].collective == Collective::barrier)
      check_barrier(machine, rank, ranks);
    else
      check_output(machine, calls, rank);
  }
  if (calls[0].collective != Collective::allreduce || calls[0].associative) return;
  for (int rank = 1; rank < ranks; ++rank)
    check_same_brackets(machine, rank);
}

}  // namespace tutti::coll::verify

#include "observe/traces/replayable/read/buffers.hpp"

#include "base/input_error.hpp"
#include "coll/registry/call_size.hpp"
#include "observe/traces/replayable/read/words.hpp"

namespace tutti::trace {
namespace {

using coll::Extent;

int ranks_served(const coll::Call& call, int boundary) {
  if (boundary == 0) return call.peers.size();
  const bool serves_own_group = traits_of(call.collective).has(coll::Traits::reduces);
  return (call.peers.me() < boundary) == serves_own_group ? boundary : call.peers.size() - boundary;
}

int count_blocks(Extent extent, const coll::Call& call, int boundary, std::size_t neighbors) {
  const int partners =
      extent == Extent::each_neighbor ? static_cast<int>(neighbors) : ranks_served(call, boundary);
  return coll::blocks_in(extent, partners, call.peers.me() == call.root);
}

coll::Blocks make_blocks(const coll::Call& call, coll::Area area, Extent extent, const Sizes& sizes,
                         int blocks) {
  if (blocks == 0) return {};
  const bool listed =
      traits_of(call.collective).has(coll::Traits::uneven) && extent != Extent::one_block;
  if (sizes.size() != 1 && (!listed || std::ssize(sizes) != blocks)) {
    throw InputError("there are {} sizes for a buffer that needs {}", sizes.size(),
                     listed ? blocks : 1);
  }

  const coll::Count most = max_bytes / std::max<coll::Count>(call.unit_bytes, 1);
  const auto refuse_if = [](bool too_large) {
    if (too_large) throw InputError("a buffer may have at most {} bytes", max_bytes);
  };
  if (!listed) {
    refuse_if(sizes[0] > most / blocks);
    return coll::Buffer{area, 0, blocks * sizes[0]}.split(blocks);
  }
  std::vector<coll::Buffer> list(blocks);
  coll::Count total = 0;
  for (int block = 0; block < blocks; ++block) {
    list[block] = {area, total, sizes[block % sizes.size()]};
    total += list[block].count;
    refuse_if(total > most);
  }
  return coll::Blocks(std::move(list));
}

}  // namespace

void set_buffers(coll::Call& call, const Sizes& input, const Sizes& output,
                 const Partners& partners) {
  const coll::Traits& traits = traits_of(call.collective);
  call.input =
      make_blocks(call, coll::Area::input, traits.input, input,
                  count_blocks(traits.input, call, partners.boundary, partners.destinations));
  call.output = make_blocks(call, coll::Area::output, traits.output, output,
                            count_blocks(traits.output, call, partners.boundary, partners.sources));
}

void set_offsets(coll::Blocks& blocks, const Sizes& offsets) {
  if (offsets.empty()) return;
  if (!blocks.listed() || std::ssize(offsets) != blocks.size()) {
    throw InputError("there are {} offsets for a buffer that takes {}", offsets.size(),
                     blocks.listed() ? blocks.size() : 0);
  }
  std::vector<coll::Buffer> list;
  list.reserve(blocks.size());
  for (int block = 0; block < blocks.size(); ++block)
    list.push_back({blocks[block].area, offsets[block], blocks[block].count});
  blocks = coll::Blocks(std::move(list));
}

}  // namespace tutti::trace

#include "coll/registry/part.hpp"

namespace tutti::coll {

Schedule Part::operator()(Peers peers) const {
  return (*this)(std::move(peers), Blocks{}, Blocks{});
}

Schedule Part::operator()(Peers peers, const Operand& data, Root root) const {
  if (collective_ == Collective::bcast) return (*this)(std::move(peers), Blocks{}, data, root);
  const Buffer own = data.blocks[collective_ == Collective::allreduce ? 0 : peers.me()];
  return (*this)(std::move(peers), own, data, root);
}

Schedule Part::operator()(Peers peers, Operand input, Operand output, Root root) const {
  const Call call{.collective = collective_,
                  .peers = std::move(peers),
                  .root = root,
                  .input = std::move(input.blocks),
                  .output = std::move(output.blocks),
                  .unit_bytes = whole_.unit_bytes,
                  .surroundings = whole_.surroundings,
                  .commutative = whole_.commutative,
                  .associative = whole_.associative,
                  .builtin_op = whole_.builtin_op,
                  .builtin_type = whole_.builtin_type,
                  .blocking = whole_.blocking};
  return whole_.planner->schedule_part(call, choice_, whole_.depth + 1);
}

}  // namespace tutti::coll

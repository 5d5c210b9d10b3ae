#include "api/mpi/window/origin_buffers.hpp"

namespace tutti::mpi {
namespace {

Footprint footprint_if_any(const Elements& elements) {
  return elements.type ? Footprint(elements.buffer, elements.count, *elements.type) : Footprint();
}

}  // namespace

OriginBuffers::Ticket OriginBuffers::borrow(Process& process, int target, const Elements& operand,
                                            const Elements& result, ReceiveBuffer& landing) {
  const Ticket ticket{target, next_number_++};
  const Buffers buffers{footprint_if_any(operand), footprint_if_any(result)};
  Borrowed& borrowed = borrowed_.try_emplace(ticket, process, buffers).first->second;
  if (!borrowed.loan.guards_writes()) return ticket;

  // What the reply does not fill must stay as it is.
  borrowed.result = result;
  borrowed.type = TypeRef(*result.type);
  borrowed.packed.resize(result.type->bytes(result.count));
  result.type->pack(result.buffer, result.count, borrowed.packed.data());
  landing = {borrowed.packed.data(), std::ssize(borrowed.packed), Datatype::of(Predefined::byte)};
  return ticket;
}

void OriginBuffers::give_back(Ticket ticket) {
  const auto node = borrowed_.extract(ticket);
  if (!node) return;
  const Borrowed& borrowed = node.mapped();
  borrowed.loan.check_unchanged();
  if (!borrowed.type) return;
  borrowed.type->unpack(borrowed.packed.data(), std::ssize(borrowed.packed),
                        const_cast<void*>(borrowed.result.buffer), borrowed.result.count);
}

void OriginBuffers::give_back_before(std::uint64_t number, int target) {
  auto each = borrowed_.lower_bound({target, 0});
  while (each != borrowed_.end() && (target < 0 || each->first.first == target)) {
    const Ticket ticket = (each++)->first;
    if (ticket.second < number) give_back(ticket);
  }
}

}  // namespace tutti::mpi

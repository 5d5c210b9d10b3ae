#include "os/fibers/stacks.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "base/input_error.hpp"

namespace tutti::os {
namespace {

// A stack costs some 10 µs to map and touch, as much as putting shallow frames away 200 times.
constexpr std::size_t unshared_stacks = 32;
constexpr std::uint64_t shallow = 8 << 10;
constexpr std::uint64_t worth_moving = 256 << 10;

// No round number, so that an array of a round size does not reach from one stack into the next.
constexpr std::uint64_t gap = 1571 * huge_page_size;

// Room for Tutti's own frames, and for the different offsets of the tops.
constexpr std::size_t headroom = 64 << 10;

constexpr std::size_t largest_stack = std::size_t{1} << 40;

}  // namespace

Stacks::Stacks(int ranks, std::size_t stack_size, bool executable)
    : size_(round_up(std::min(stack_size, largest_stack) + headroom, page_size)),
      executable_(executable),
      spacing_(round_up(size_, huge_page_size) + gap),
      most_regions_(std::clamp<std::uint64_t>(address_space_limit() / 4 / size_, 1,
                                              zone_size / spacing_ - 1)),
      tenants_(ranks) {
  if (stack_size > largest_stack || !add_stack()) {
    throw InputError(
        "there is no room for a stack of {} MiB; lower --stack-size or raise `ulimit -v`",
        stack_size >> 20);
  }
}

Stacks::~Stacks() {
  for (const Tenant& tenant : tenants_)
    std::free(tenant.buffer);
  munmap(at_address(zone_begin), (regions_ + 1) * spacing_);
}

bool Stacks::give_each_its_own() {
  may_share_ = tenants_.size() > std::min<std::uint64_t>(most_regions_, most_mappings() / 4);
  return !may_share_;
}

std::byte* Stacks::assign(int rank) {
  const Stack& newest = stacks_.back();
  if (newest.occupant != no_rank) {
    const bool wants_own =
        !may_share_ || stacks_.size() < unshared_stacks || depth(newest) > shallow;
    if (wants_own && !add_stack() && !may_share_)
      throw InputError("out of address space for the ranks' stacks; run with '--workers 1'");
  }

  Stack& stack = stacks_.back();
  evict(stack, true);
  stack.occupant = rank;
  tenants_[rank].stack = static_cast<std::uint32_t>(stacks_.size() - 1);
  return at_address(stack.top);
}

void Stacks::release(int rank) {
  Tenant& tenant = tenants_[rank];
  stacks_[tenant.stack].occupant = no_rank;
  std::free(tenant.buffer);
  tenant = {};
}

bool Stacks::overflowed(int rank, std::uint64_t stack_pointer, std::uint64_t address) const {
  constexpr std::uint64_t below_pointer = 64 << 10;  // the red zone, and probes
  return address < stacks_[tenants_[rank].stack].bottom && address + below_pointer >= stack_pointer;
}

// Returns the bottom, or 0 if there may be no more.
std::uint64_t Stacks::map_region() {
  if (regions_ == most_regions_) return 0;
  const std::uint64_t bottom = zone_begin + (regions_ + 1) * spacing_ - size_;
  if (!map_pages(bottom, size_, executable_)) {
    most_regions_ = regions_;
    return 0;
  }
  ++regions_;
  return bottom;
}

bool Stacks::add_stack() {
  const std::uint64_t bottom = map_region();
  if (bottom == 0) return false;
  // Tops at one offset would all compete for the same lines of the cache.
  const std::uint64_t offset = stacks_.size() % 8 * 320;
  stacks_.push_back({.bottom = bottom, .top = bottom + size_ - offset});
  return true;
}

std::uint64_t Stacks::depth(const Stack& stack) const {
  return stack.top - address_of(tenants_[stack.occupant].pointer);
}

void Stacks::swap_in(int rank) {
  Tenant& tenant = tenants_[rank];
  Stack& stack = stacks_[tenant.stack];
  const bool copied = tenant.saved == tenant.buffer;
  evict(stack, copied);
  if (copied)
    std::memcpy(tenant.pointer, tenant.saved, tenant.away);
  else
    move_pages(tenant.siding, stack.bottom, size_);
  tenant.away = 0;
  stack.occupant = rank;
}

void Stacks::evict(Stack& stack, bool keep_mapped) {
  if (stack.occupant == no_rank) return;
  Tenant& tenant = tenants_[stack.occupant];
  tenant.away = depth(stack);
  if (tenant.away >= worth_moving && tenant.siding == 0) tenant.siding = map_region();
  if (tenant.away < worth_moving || tenant.siding == 0) return copy_out(tenant);

  move_pages(stack.bottom, tenant.siding, size_);
  tenant.saved = at_address(tenant.siding + (address_of(tenant.pointer) - stack.bottom));
  if (keep_mapped && !map_pages(stack.bottom, size_, executable_))
    throw InputError("out of address space for the ranks' stacks; raise `ulimit -v`");
}

void Stacks::copy_out(Tenant& tenant) {
  if (tenant.away > tenant.capacity) {
    std::free(tenant.buffer);
    tenant.capacity = round_up(tenant.away, 128);
    tenant.buffer = static_cast<std::byte*>(std::malloc(tenant.capacity));
    if (tenant.buffer == nullptr)
      throw InputError("out of memory for the stacks of {} ranks; use fewer", tenants_.size());
  }
  tenant.saved = tenant.buffer;
  std::memcpy(tenant.saved, tenant.pointer, tenant.away);
}

}  // namespace tutti::os

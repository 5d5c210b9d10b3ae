#include "machine/topologies/common/links.hpp"

#include <utility>

#include "base/input_error.hpp"

namespace tutti::machine {

LinkFamily LinkNumbering::links(std::uint64_t count, const LinkSpec& spec, LinkRole role) {
  if (count > max_links - count_)
    throw InputError("a platform may have at most {} links", max_links);
  const LinkFamily family(std::exchange(count_, count_ + count), spec, count);
  ranges_.push_back({family, count_, role});
  return family;
}

Cables LinkNumbering::cables(std::uint64_t count, const Wiring& wiring, std::uint32_t width) {
  LinkSpec spec = wiring.cable;
  spec.bandwidth *= width;
  if (wiring.duplex) return {links(2 * count, spec, LinkRole::duplex_cable), true};
  return {links(count, spec), false};
}

Limiters LinkNumbering::limiters(std::uint64_t count, const Wiring& wiring, std::uint32_t width) {
  if (!wiring.limiter) return {};
  return Limiters(
      links(count, {.bandwidth = *wiring.limiter * width, .latency = 0}, LinkRole::limiter));
}

}  // namespace tutti::machine

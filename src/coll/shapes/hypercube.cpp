#include "coll/shapes/hypercube.hpp"

#include "coll/shapes/digits.hpp"

namespace tutti::coll {
namespace {

// The peers `stride` apart that differ from this one in one digit swap the `held` shares that each
// has. `place` is the share that this one started with.
void swap_digit(Round& round, const Peers& peers, const Shares& shares, int radix, int stride,
                int held, int place) {
  const int digit = peers.me() / stride % radix;
  const int mine = place / held * held;
  for (int turn = 1; turn < radix; ++turn) {
    const int up = wrap(digit + turn, radix) - digit;
    const int down = wrap(digit - turn, radix) - digit;
    round.send(shares.arc(mine, held), peers.ahead(up * stride));
    round.receive(shares.arc(mine + down * held, held), peers.ahead(down * stride));
  }
}

}  // namespace

Pattern near_first_exchange(Peers peers, Shares shares, int radix) {
  return {peers.me(), ceil_log(peers.size(), radix), [=](int step, Round& round) {
            const int held = power(radix, step);
            swap_digit(round, peers, shares, radix, held, held, peers.me());
          }};
}

Pattern far_first_exchange(Peers peers, Shares shares, int radix) {
  const int place = reverse_digits(peers.me(), peers.size(), radix);
  return {peers.me(), ceil_log(peers.size(), radix), [=](int step, Round& round) {
            const int held = power(radix, step);
            swap_digit(round, peers, shares, radix, peers.size() / radix / held, held, place);
          }};
}

Schedule swap_with_sibling(Peers peers, int width, Pieces out, Pieces in) {
  const int partner = peers.me() ^ width;
  if (partner < peers.size())
    co_yield exchange(send(out, peers[partner]), receive(in, peers[partner]));

  const int served = peers.size() - partner / width * width;
  if (served >= width) co_return;
  for (int hop = width / 2; hop > 0; hop /= 2) {
    const int place = peers.me() % (2 * hop);
    const int lower = place % hop;
    if (lower >= served || lower + hop < served) continue;
    if (place == lower)
      co_yield send(in, peers.ahead(hop));
    else
      co_yield receive(in, peers.behind(hop));
  }
}

}  // namespace tutti::coll

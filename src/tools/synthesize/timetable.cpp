#include "tools/synthesize/timetable.hpp"

#include <map>
#include <numeric>

#include "tools/synthesize/bookings.hpp"

namespace tutti::tools::synthesis {
namespace {

// List scheduling: in each round, the transfers that are ready take what room there is, in order.
// Gives the number of rounds, and counts each look at a transfer.
int book_in_order(const Overlay& overlay, Transport& transport, Rhythm rhythm, std::size_t& looks) {
  std::vector<Transfer>& transfers = transport.transfers;
  std::vector<std::uint32_t> awaited(transport.stops.size());
  std::vector<std::uint32_t> firsts(transport.stops.size() + 1);  // in `leaving`
  for (const Transfer& transfer : transfers) {
    ++awaited[transfer.to_stop];
    ++firsts[transfer.from_stop];
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  std::vector<std::uint32_t> leaving(transfers.size());
  for (std::uint32_t id = 0; id < transfers.size(); ++id)
    leaving[--firsts[transfers[id].from_stop]] = id;

  struct Ready {
    float urgency;
    std::uint32_t id;
    EdgeId edge;

    bool operator<(const Ready& other) const {
      return std::pair(urgency, id) < std::pair(other.urgency, other.id);
    }
  };
  std::vector<Ready> ready;
  const auto open = [&](std::uint32_t stop) {
    for (std::uint32_t at = firsts[stop]; at < firsts[stop + 1]; ++at)
      ready.push_back({transfers[leaving[at]].urgency, leaving[at], transfers[leaving[at]].edge});
  };
  for (std::uint32_t stop = 0; stop < awaited.size(); ++stop) {
    if (awaited[stop] == 0) open(stop);
  }

  Bookings bookings(overlay, transport.chunk_bytes, rhythm.round_seconds, rhythm.lag > 0);
  std::vector<int> full_in(overlay.edges(), -1);       // the round, by edge
  std::map<int, std::vector<std::uint32_t>> arrivals;  // at stops, by the round before their use
  int round = 0;
  for (std::size_t sorted = 0; !ready.empty() || !arrivals.empty(); ++round) {
    std::sort(ready.begin() + sorted, ready.end());
    std::inplace_merge(ready.begin(), ready.begin() + sorted, ready.end());
    looks += ready.size();
    std::erase_if(ready, [&](const Ready& next) {
      if (full_in[next.edge] == round) return false;
      const Edge& edge = overlay[next.edge];
      if (!bookings.has_room(edge, round)) {
        full_in[next.edge] = round;
        return false;
      }
      Transfer& transfer = transfers[next.id];
      transfer.start = round;
      transfer.end = bookings.book(edge, round);
      // It is reduced while the next round's messages travel.
      arrivals[transfer.end + rhythm.lag + (edge.reduces ? 1 : 0)].push_back(transfer.to_stop);
      return true;
    });
    sorted = ready.size();
    for (const std::uint32_t stop : arrivals[round]) {
      if (--awaited[stop] == 0) open(stop);
    }
    arrivals.erase(round);
  }
  return round;
}

// What ended last is the most urgent when time runs the other way.
void turn_round(Transport& transport) {
  for (Transfer& transfer : transport.transfers) {
    std::swap(transfer.from_stop, transfer.to_stop);
    transfer.urgency = static_cast<float>(-transfer.end);
  }
}

}  // namespace

double busiest_time(const Overlay& overlay, const Transport& transport) {
  std::vector<double> seconds(overlay.resources());
  for (const Transfer& transfer : transport.transfers) {
    for (const Load load : overlay[transfer.edge].loads)
      seconds[load.resource] += transport.chunk_bytes * load.seconds_per_byte;
  }
  return std::ranges::max(seconds);
}

std::vector<float> times_to_go(const Overlay& overlay, const Transport& transport) {
  std::vector<float> after_stops(transport.stops.size());
  std::vector<float> times(transport.transfers.size());
  for (std::size_t id = times.size(); id-- > 0;) {
    const Transfer& transfer = transport.transfers[id];
    const Edge& edge = overlay[transfer.edge];
    times[id] = after_stops[transfer.to_stop] + edge.latency +
                edge.pace * static_cast<float>(transport.chunk_bytes);
    after_stops[transfer.from_stop] = std::max(after_stops[transfer.from_stop], times[id]);
  }
  return times;
}

// A timetable that is made backwards shows what is really urgent, so a few such passes shorten it.
void make_timetable(const Overlay& overlay, Transport& transport, Rhythm rhythm) {
  constexpr int most_passes = 4;
  constexpr std::size_t most_looks = 10'000'000;
  std::size_t looks = 0;
  int fewest = book_in_order(overlay, transport, rhythm, looks);
  for (int pass = 0; pass < most_passes && looks < most_looks; ++pass) {
    std::vector<Transfer> best = transport.transfers;
    turn_round(transport);
    book_in_order(overlay, transport, rhythm, looks);
    turn_round(transport);
    const int rounds = book_in_order(overlay, transport, rhythm, looks);
    if (rounds > fewest) transport.transfers = std::move(best);
    if (rounds >= fewest - fewest / 100) return;
    fewest = rounds;
  }
}

}  // namespace tutti::tools::synthesis

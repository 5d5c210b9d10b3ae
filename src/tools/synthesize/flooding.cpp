#include <bit>
#include <map>

#include "coll/verify/dice.hpp"
#include "tools/synthesize/bookings.hpp"
#include "tools/synthesize/trees.hpp"

namespace tutti::tools::synthesis {
namespace {

class Flood {
 public:
  Flood(const Overlay& overlay, std::span<const Seed> seeds)
      : overlay_(overlay),
        neighbors_(*seeds.front().neighbors),
        words_((seeds.size() + 63) / 64),
        held_(overlay.ranks() * words_),
        promised_(held_.size()),
        arrivals_by_(overlay.ranks() * seeds.size(), Branch::root),
        trees_(seeds.size()),
        missing_(seeds.size() * (overlay.ranks() - 1)) {
    for (std::size_t chunk = 0; chunk < seeds.size(); ++chunk) {
      mark(held_, seeds[chunk].root, chunk);
      mark(promised_, seeds[chunk].root, chunk);
    }
    for (int rank = 0; rank < overlay.ranks(); ++rank) {
      for (const EdgeId edge : neighbors_.edges[rank])
        pipes_.push_back({edge, rank, neighbors_.far_end(overlay[edge])});
    }
  }

  std::vector<Tree> run(Bookings bookings) && {
    coll::verify::Dice dice(overlay_.ranks());
    const auto length = [&](const Pipe& pipe) { return overlay_[pipe.edge].loads.size(); };
    for (int round = 0; missing_ > 0; ++round) {
      // Short edges choose first, as they take least from the others.
      std::vector<Pipe> open = pipes_;
      dice.shuffle(open);
      std::ranges::stable_sort(open, {}, length);
      while (!open.empty())
        std::erase_if(open, [&](const Pipe& pipe) { return !fill(pipe, bookings, round); });
      if (on_the_way_.empty()) refuse_unreachable();
      for (const auto& [rank, chunk] : on_the_way_[round])
        mark(held_, rank, chunk);
      on_the_way_.erase(round);
    }
    return std::move(trees_);
  }

 private:
  struct Pipe {
    EdgeId edge;
    int near;
    int far;
  };

  void mark(std::vector<std::uint64_t>& bits, int rank, std::size_t chunk) const {
    bits[rank * words_ + chunk / 64] |= std::uint64_t{1} << chunk % 64;
  }

  // The rarest chunk goes first, so that neighbours keep having something to give each other.
  bool fill(const Pipe& pipe, Bookings& bookings, int round) {
    if (!bookings.has_room(overlay_[pipe.edge], round)) return false;
    Tree* rarest = nullptr;
    for (std::size_t word = 0; word < words_; ++word) {
      std::uint64_t useful =
          held_[pipe.near * words_ + word] & ~promised_[pipe.far * words_ + word];
      for (; useful != 0; useful &= useful - 1) {
        Tree& tree = trees_[64 * word + std::countr_zero(useful)];
        if (!rarest || tree.size() < rarest->size()) rarest = &tree;
      }
    }
    if (!rarest) return false;
    const std::size_t chunk = rarest - trees_.data();
    int* const arrivals = &arrivals_by_[chunk * overlay_.ranks()];
    arrivals[pipe.far] = static_cast<int>(rarest->size());
    rarest->push_back({pipe.edge, arrivals[pipe.near], static_cast<float>(round + 1)});
    mark(promised_, pipe.far, chunk);
    on_the_way_[bookings.book(overlay_[pipe.edge], round)].emplace_back(pipe.far, chunk);
    --missing_;
    return true;
  }

  const Overlay& overlay_;
  const Neighbors& neighbors_;
  std::size_t words_;                    // of a rank, with a bit for each chunk
  std::vector<std::uint64_t> held_;      // by rank
  std::vector<std::uint64_t> promised_;  // held, or on the way
  std::vector<int> arrivals_by_;         // the branch, by chunk and rank
  std::vector<Tree> trees_;
  std::size_t missing_;
  std::vector<Pipe> pipes_;
  std::map<int, std::vector<std::pair<int, std::size_t>>> on_the_way_;  // by the round of arrival
};

}  // namespace

std::vector<Tree> flood_trees(const Overlay& overlay, std::span<const Seed> seeds,
                              double chunk_bytes, double round_seconds) {
  return Flood(overlay, seeds).run({overlay, chunk_bytes, round_seconds, true});
}

}  // namespace tutti::tools::synthesis

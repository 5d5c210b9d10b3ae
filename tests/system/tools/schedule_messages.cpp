// Lists the messages of Tutti's schedules, for the calls that programs/list_messages.c makes in a
// real library and in the same form. Every rank is alone on its node.
//
//   schedule_messages SELECTOR [COLLECTIVE=ALGORITHM]... COLLECTIVE:RANKS:COUNT:ROOT:BLOCKING...
//
// Without arguments it lists the aliases: "COLLECTIVE ALIAS exact|nearest".

#include <algorithm>
#include <iostream>
#include <sstream>

#include "coll/chooser.hpp"
#include "coll/language/strand.hpp"
#include "coll/sample.hpp"

namespace tutti::coll {
namespace {

struct Sent {
  int to;
  Count units;
};

// Runs one rank's schedule alone, as if every message were complete at once.
class SendLister final : public Strand {
 public:
  SendLister(Schedule schedule, std::vector<Sent>& sent, int lane = 0)
      : Strand(std::move(schedule), lane), sent_(sent) {}

 private:
  void start(const step::Message& message) override {
    if (message.direction == step::Direction::send)
      sent_.push_back({message.rank, message.data.count() + message.padding});
  }
  bool settle(step::Wait) override { return true; }
  void perform(const step::Copy&) override {}
  void perform(const step::Combine&) override {}
  Area new_area(Count) override { return Area::first_scratch; }
  std::unique_ptr<Strand> branch(Schedule schedule, int lane) override {
    return std::make_unique<SendLister>(std::move(schedule), sent_, lane);
  }

  std::vector<Sent>& sent_;
};

struct Request {
  explicit Request(std::string text) {
    std::ranges::replace(text, ':', ' ');
    std::string name;
    std::istringstream(text) >> name >> ranks >> count >> root >> blocking;
    collective = parse_collective(name);
  }

  Collective collective = Collective::barrier;
  int ranks = 0;
  Count count = 0;
  int root = 0;
  bool blocking = true;
};

// Block i has count/2 times (first + i * step) mod 4 units.
Blocks uneven_blocks(const Blocks& even, Area area, Count count, int first, int step) {
  std::vector<Buffer> list;
  for (Count start = 0; std::ssize(list) < even.size(); start += list.back().count)
    list.push_back({area, start, count * ((first + std::ssize(list) * step) % 4) / 2});
  return even.size() == 1 ? list[0].split(1) : Blocks(list);
}

Call call_of(const Request& request, int rank, const Surroundings& surroundings) {
  const Traits& traits = traits_of(request.collective);
  const Count bytes = request.count * (traits.has(Traits::reduces) ? 4 : 1);
  Call call =
      sample_call(request.collective, request.ranks, rank, request.root, bytes, surroundings);
  call.blocking = request.blocking;
  if (!traits.has(Traits::uneven) || traits.input == Extent::each_neighbor ||
      traits.output == Extent::each_neighbor)
    return call;

  const auto first_of = [rank](Extent extent) {
    return extent == Extent::one_block ? rank + 1 : 1;
  };
  const bool by_pair = traits.input == traits.output;
  call.input = uneven_blocks(call.input, Area::input, request.count,
                             by_pair ? 2 * rank + 1 : first_of(traits.input), 1);
  call.output = uneven_blocks(call.output, Area::output, request.count,
                              by_pair ? rank + 1 : first_of(traits.output), by_pair ? 2 : 1);
  return call;
}

void print_messages(int number, const Request& request, Chooser& chooser) {
  std::vector<Place> places(request.ranks);
  for (std::uint32_t node = 0; node < places.size(); ++node)
    places[node].node = node;
  const CartesianSurroundings ring(Layout(places), {request.ranks}, true);
  for (int rank = 0; rank < request.ranks; ++rank) {
    const Call call = call_of(request, rank, ring);
    std::vector<Sent> sent;
    SendLister(chooser.plan(call).schedule(call), sent).advance();
    for (const auto& [to, units] : sent)
      if (to != rank)
        std::cout << number << ' ' << rank << ' ' << to << ' ' << units * call.unit_bytes << '\n';
  }
}

void print_aliases() {
  const Library library;
  for (const Collective collective : all_collectives())
    for (const Algorithm* algorithm : library.of(collective))
      for (const Alias* alias : library.aliases_of(*algorithm, collective))
        std::cout << name_of(collective) << ' ' << alias->name
                  << (alias->exact ? " exact\n" : " nearest\n");
}

void run(const std::vector<std::string>& words) {
  if (words.empty()) return print_aliases();
  const auto calls = std::find_if(words.begin() + 1, words.end(), [](const std::string& word) {
    return word.find('=') == std::string::npos;
  });
  Chooser chooser(words[0], {words.begin() + 1, calls});
  for (auto call = calls; call != words.end(); ++call)
    print_messages(static_cast<int>(call - calls), Request(*call), chooser);
}

}  // namespace
}  // namespace tutti::coll

int main(int argc, char** argv) try {
  tutti::coll::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}

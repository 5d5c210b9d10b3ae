#include "input_file.hpp"
#include "observe/traces/replayable/trace.hpp"

using namespace tutti;

namespace {

void check(const trace::Action& action, kernel::Rank rank, kernel::Rank ranks) {
  if (const auto* send = std::get_if<trace::action::Send>(&action))
    fuzz::require(send->message.to >= 0 && send->message.to < ranks);
  if (const auto* collective = std::get_if<trace::action::Collective>(&action)) {
    const coll::Call& call = collective->details->call;
    const trace::Group& group = *collective->details->group;
    fuzz::require(std::ssize(group) == call.peers.size() && group[call.peers.me()] == rank);
    fuzz::require(call.root < call.peers.size());
    fuzz::require(call.input.count() >= 0 && call.output.count() >= 0);
  }
}

// An action of each rank in turn, as a replay would take them.
void read_all(const std::string& path) {
  constexpr kernel::Rank most_ranks = 64;
  trace::Trace trace(path, 0);
  for (bool more = true; std::exchange(more, false);) {
    for (kernel::Rank rank = 0; rank < std::min(trace.ranks(), most_ranks); ++rank) {
      const trace::Action* const action = trace.next(rank);
      if (action) check(*action, rank, trace.ranks());
      more = more || action;
    }
  }
}

}  // namespace

// The input is read as a trace, and then as each of the files of a list.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const std::string list = [] {
    const std::string path = fuzz::input_file(nullptr, 0);
    const std::string text = path + "\n/" + path + "\n" + path + "\n";
    const int file = memfd_create("list", 0);
    fuzz::require(write(file, text.data(), text.size()) == std::ssize(text));
    return "/proc/self/fd/" + std::to_string(file);
  }();
  for (const std::string& path : {fuzz::input_file(bytes, size), list}) {
    try {
      read_all(path);
    } catch (const InputError&) {
    }
  }
  return 0;
}

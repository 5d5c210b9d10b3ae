#include "drivers/program/gpus/nccl_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.hpp"

namespace tutti::drivers {
namespace {

using nccl::Kind;

std::string name_of_stream(const nccl::Manner& manner) {
  return manner.stream == 0 ? "the default stream" : fmt::format("stream {}", manner.stream);
}

// The ledger knows MPI's names only.
mpi::Disagreement in_nccls_words(mpi::Disagreement disagreement) {
  std::set<int> ops;
  for (mpi::Disagreement::Party& party : disagreement.parties) {
    const auto manner = std::bit_cast<nccl::Manner>(party.remark);
    party.argument = fmt::format("{}, in {} of GPU {}",
                                 describe_arguments(manner, party.terms.bytes, party.terms.root),
                                 name_of_stream(manner), manner.gpu);
    ops.insert(manner.op);
  }
  if (disagreement.subject.ends_with("the op") && ops.size() == 1) {
    disagreement.subject = "disagree about the type";
    disagreement.is_about_data = true;
  }
  return disagreement;
}

}  // namespace

NcclCalls::NcclCalls(mpi::Ledger::Listener listener, Warn warn)
    : ledger_([tell = std::move(listener)](const mpi::Disagreement& found) {
        tell(in_nccls_words(found));
      }),
      warn_(std::move(warn)) {}

NcclCalls::Occasion NcclCalls::occasion_of(const nccl::CallNote& note) {
  if (note.kind == Kind::send)
    return {Kind::send, note.context, note.sequence, note.member, note.peer};
  if (note.kind == Kind::receive)
    return {Kind::send, note.context, note.sequence, note.peer, note.member};
  return {note.kind, note.context, note.sequence, 0, 0};
}

void NcclCalls::note(kernel::Rank rank, const nccl::CallNote& note, nccl::Stage stage) {
  switch (stage) {
    case nccl::Stage::queued:
      pending_[{rank, note.id}] = {note, note.kind == Kind::meeting};
      if (note.kind != Kind::meeting) check(rank, note);
      if (note.kind == Kind::collective) check_order(rank, note);
      return;
    case nccl::Stage::started:
      pending_.at({rank, note.id}).has_started = true;
      return;
    case nccl::Stage::ended:
      pending_.erase({rank, note.id});
      if (const auto sequel = sequels_.find(occasion_of(note));
          sequel != sequels_.end() && sequel->second.calls[0].rank == rank)
        sequels_.erase(sequel);
      return;
    case nccl::Stage::joined:
      members_.try_emplace(note.context, note.members).first->second[note.member] = {rank};
  }
}

// A message is a collective of two. A reduction's type counts as a part of its op, and other calls
// move bytes, whatever their types.
void NcclCalls::check(kernel::Rank rank, const nccl::CallNote& note) {
  const nccl::Manner& manner = note.manner;
  mpi::CollectiveCall call{.members = 2, .terms = {.bytes = note.bytes}};
  if (note.kind == Kind::collective) {
    ++members_[note.context][note.member].collectives;
    call.occasion = {kernel::collective_context(note.context), 0, note.sequence};
    call.members = note.members;
    call.terms.collective = note.collective;
    call.terms.root = note.peer;
    if (manner.op != nccl::Manner::no_op) call.terms.op = manner.type << 3 | manner.op;
  } else {
    const Occasion occasion = occasion_of(note);
    if (lone_messages_.erase(occasion) == 0) lone_messages_.insert(occasion);
    const auto& [kind, context, sequence, from, to] = occasion;
    call.occasion = {context, from,
                     static_cast<std::int32_t>(std::int64_t{sequence} * note.members + to)};
  }
  ledger_.enter(rank, note.site, call, std::bit_cast<std::uint64_t>(manner));
}

// In different streams such collectives run side by side here, and mostly on real GPUs too.
void NcclCalls::check_order(kernel::Rank rank, const nccl::CallNote& note) {
  const nccl::CallNote before = std::exchange(latest_[{rank, note.manner.gpu}], note);
  if (before.context == note.context || !pending_.contains({rank, before.id})) return;
  const Sequel own{occasion_of(note), {{{rank, before.site}, {rank, note.site}}}};
  sequels_.try_emplace(occasion_of(before), own);
  const auto other = sequels_.find(own.occasion);
  if (other == sequels_.end() || other->second.occasion != occasion_of(before) ||
      before.manner.stream == note.manner.stream)
    return;
  const std::array<mpi::Culprit, 2>& theirs = other->second.calls;
  warn_(
      fmt::format("two ranks queue collectives of two communicators in opposite orders, which can "
                  "hang a real NCCL; the second has them in {} and {}",
                  name_of_stream(before.manner), name_of_stream(note.manner)),
      std::array{theirs[0], theirs[1], own.calls[0], own.calls[1]});
}

// Ranks whose calls are alike share their lines.
class HangWriter {
 public:
  HangWriter(const NcclCalls& calls, const observe::Glossary& glossary)
      : calls_(calls), glossary_(glossary) {
    for (const auto& [key, call] : calls.pending_) {
      Parties& parties = parties_[NcclCalls::occasion_of(call.note)];
      parties.members.push_back(call.note.member);
      (call.has_started ? parties.started : parties.late).push_back(key.first);
    }
  }

  std::string write() {
    constexpr std::size_t most_lines = 12;
    gather_lines();
    std::string text;
    if (has_crossed_collectives())
      text = "\n  the ranks have queued NCCL's collectives in different orders";
    for (const Line& line : std::span(lines_).first(std::min(lines_.size(), most_lines)))
      text += to_text(line);
    if (lines_.size() > most_lines)
      text += fmt::format("\n  and {}", counted(lines_.size() - most_lines, "more NCCL call"));
    return text;
  }

 private:
  using Ranks = std::set<kernel::Rank>;
  using Pending = NcclCalls::Pending;

  struct Parties {
    std::vector<int> members;
    std::vector<kernel::Rank> started;
    std::vector<kernel::Rank> late;
  };

  struct Line {
    const Pending* first = nullptr;
    Ranks ranks;
    std::set<int> gpus;
    std::set<NcclCalls::Occasion> occasions;
    Ranks late;    // they have queued their part, behind something else
    Ranks absent;  // they have not called it
  };

  bool has_crossed_collectives() const {
    return std::ranges::count_if(parties_, [](const auto& entry) {
             return std::get<Kind>(entry.first) == Kind::collective &&
                    !entry.second.started.empty() && !entry.second.late.empty();
           }) > 1;
  }

  // What runs on each GPU, and what others wait for it to start.
  void gather_lines() {
    std::map<std::tuple<kernel::Address, kernel::ContextId, std::int32_t, bool>, std::size_t> known;
    for (const auto& [key, call] : calls_.pending_) {
      const nccl::CallNote& note = call.note;
      const NcclCalls::Occasion occasion = NcclCalls::occasion_of(note);
      const Parties& parties = parties_.at(occasion);
      const bool is_message = std::get<Kind>(occasion) == Kind::send;
      const bool has_partner = parties.late.empty() && !calls_.lone_messages_.contains(occasion);
      if (parties.started.empty() || (is_message && has_partner)) continue;

      const auto [entry, is_new] = known.try_emplace(
          {note.site.return_address, note.context, note.manner.stream, call.has_started},
          lines_.size());
      Line& line = is_new ? lines_.emplace_back(Line{&call}) : lines_[entry->second];
      line.ranks.insert(key.first);
      line.gpus.insert(note.manner.gpu);
      if (!line.occasions.insert(occasion).second || !call.has_started) continue;
      line.late.insert(parties.late.begin(), parties.late.end());
      add_absent(note, line.absent);
    }
  }

  // Those of a first meeting have no ranks yet, so they go by their numbers as members.
  void add_absent(const nccl::CallNote& note, Ranks& absent) const {
    const NcclCalls::Occasion occasion = NcclCalls::occasion_of(note);
    if (note.kind == Kind::meeting) {
      const std::vector<int>& list = parties_.at(occasion).members;
      const std::set<int> present(list.begin(), list.end());
      for (int member = 0; member < note.members; ++member) {
        if (!present.contains(member)) absent.insert(member);
      }
      return;
    }
    const std::vector<NcclCalls::Member>& members = calls_.members_.at(note.context);
    if (calls_.lone_messages_.contains(occasion)) absent.insert(members[note.peer].rank);
    for (std::size_t at = 0; at < members.size() && note.kind == Kind::collective; ++at) {
      if (members[at].collectives <= note.sequence) absent.insert(members[at].rank);
    }
  }

  static std::string show(const Ranks& ranks) {
    return observe::show_ranks(std::vector(ranks.begin(), ranks.end()));
  }

  std::string to_text(const Line& line) const {
    const nccl::CallNote& note = line.first->note;
    const std::string function = glossary_.function(note.site);
    const std::string place = glossary_.at(note.site.return_address);
    std::string text = "\n  " + show(line.ranks);
    if (line.gpus.size() == 1) text += fmt::format(", GPU {}", note.manner.gpu);
    if (note.kind == Kind::meeting) {
      return fmt::format("{}: {} has not ended{}\n    of its {}, {} did not call it", text,
                         function, place, counted(note.members, "member"), show(line.absent));
    }
    text += fmt::format(", {}: {} {} with {}{}\n    on {}", name_of_stream(note.manner),
                        line.first->has_started ? "runs" : "has yet to start", function,
                        describe_arguments(note.manner, note.bytes, note.peer), place,
                        glossary_.communicator(note.context));
    const char* const part = note.kind == Kind::send      ? "the receive"
                             : note.kind == Kind::receive ? "the send"
                                                          : "it";
    if (!line.absent.empty())
      text += fmt::format("\n    {} did not call {}", show(line.absent), part);
    if (!line.late.empty())
      text += fmt::format("\n    {} queued {} behind other work", show(line.late), part);
    return text;
  }

  const NcclCalls& calls_;
  const observe::Glossary& glossary_;
  std::map<NcclCalls::Occasion, Parties> parties_;
  std::vector<Line> lines_;
};

std::string NcclCalls::explain(const observe::Glossary& glossary) const {
  return HangWriter(*this, glossary).write();
}

}  // namespace tutti::drivers

#include "observe/diagnosis/standstill_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::observe {
namespace {

using kernel::LooseEnd;
using kernel::Rank;
using kernel::RequestKind;

constexpr std::size_t most_calls = 8;
constexpr std::size_t most_wants_a_line = 3;
constexpr std::size_t most_near_misses = 3;

class StandstillWriter {
 public:
  StandstillWriter(const Standstill& standstill, const Glossary& glossary)
      : standstill_(standstill), glossary_(glossary), cycle_(standstill.cycle()) {}

  std::string write() && {
    write_cycle();
    write_calls();
    write_ended();
    write_near_misses();
    return std::move(text_);
  }

 private:
  using Ranks = std::vector<Rank>;
  using State = Standstill::State;

  void add_line(const std::string& line) { text_ += "\n  " + line; }

  void write_cycle() {
    if (cycle_.empty()) return;
    constexpr std::size_t most_steps = 8;
    std::string line = "cycle:";
    for (std::size_t step = 0; step < std::min(cycle_.size(), most_steps); ++step)
      line += fmt::format(" {}{} ->", step == 0 ? "rank " : "", cycle_[step]);
    if (cycle_.size() <= most_steps) return add_line(fmt::format("{} {}", line, cycle_.front()));
    add_line(fmt::format("{} ... -> {} -> {} ({})", line, cycle_.back(), cycle_.front(),
                         counted(cycle_.size(), "rank")));
  }

  // The cycle's ranks come first in their group, so that they are the ones that are shown.
  std::vector<Ranks> ranks_by_call() const {
    std::map<std::tuple<State, std::uint32_t, kernel::Address>, std::size_t> indices;
    std::vector<Ranks> groups;
    std::vector<bool> placed(standstill_.ranks());
    const auto place = [&](Rank rank) {
      if (placed[rank] || standstill_.state(rank) == State::ended) return;
      placed[rank] = true;
      const kernel::CallSite site = standstill_.call(rank);
      const auto [entry, is_new] = indices.try_emplace(
          {standstill_.state(rank), site.function, site.return_address}, groups.size());
      if (is_new) groups.emplace_back();
      groups[entry->second].push_back(rank);
    };
    std::ranges::for_each(cycle_, place);
    for (Rank rank = 0; rank < standstill_.ranks(); ++rank)
      place(rank);
    return groups;
  }

  void write_calls() {
    const std::vector<Ranks> groups = ranks_by_call();
    std::size_t left_out = 0;
    for (std::size_t index = 0; index < groups.size(); ++index) {
      if (index < most_calls)
        write_call(groups[index], groups.size() <= 3 ? 4 : 2);
      else
        left_out += groups[index].size();
    }
    if (left_out > 0) add_line(fmt::format("and {} in other calls", counted(left_out, "rank")));
  }

  // A line for each of the first few things that they wait for, and one for all the rest.
  void write_call(const Ranks& ranks, std::size_t most_lines) {
    std::vector<std::pair<std::string, Ranks>> lines;
    Ranks others;
    for (const Rank rank : ranks) {
      std::string wants = describe_wants(rank);
      const auto same = std::ranges::find(lines, wants, &decltype(lines)::value_type::first);
      if (same != lines.end())
        same->second.push_back(rank);
      else if (lines.size() < most_lines)
        lines.emplace_back(std::move(wants), Ranks{rank});
      else
        others.push_back(rank);
    }
    if (!others.empty()) lines.emplace_back(" too, with other peers or tags", std::move(others));

    const kernel::CallSite site = standstill_.call(ranks.front());
    const bool is_outside = standstill_.state(ranks.front()) == State::outside;
    for (auto& [wants, alike] : lines) {
      std::ranges::sort(alike);
      add_line(fmt::format("{}: {} {}{}{}", show_ranks(alike),
                           is_outside ? "outside MPI since" : "in", glossary_.function(site), wants,
                           glossary_.at(site.return_address)));
    }
  }

  std::string describe_wants(Rank rank) const {
    const kernel::CallSite call = standstill_.call(rank);
    const bool polls = standstill_.state(rank) == State::polling;
    std::string text;
    std::size_t count = 0;
    for (const LooseEnd& want : standstill_.wants(rank)) {
      const bool is_older = want.site.return_address != call.return_address;
      if (want.kind == RequestKind::task && !is_older) continue;
      if (want.waiter == LooseEnd::Waiter::gpu) continue;  // the stream's own lines say more
      if (++count > most_wants_a_line) continue;
      text += count > 1 ? "; " : polls ? ", polling for " : ", waiting for ";
      text += want.kind == RequestKind::task ? "an operation" : describe_message(want);
      // A collective's later steps are posted during whatever call the rank is then in.
      if (is_older && !want.is_of_collective())
        text += fmt::format(" [{}]", glossary_.call(want.site));
    }
    if (count > most_wants_a_line) text += fmt::format("; and {} more", count - most_wants_a_line);
    return text;
  }

  std::string describe_message(const LooseEnd& want) const {
    std::string text = describe_peer(want);
    if (want.envelope.tag == kernel::any_tag)
      text += " with any tag";
    else if (!want.is_of_collective())
      text += fmt::format(" with tag {}", want.envelope.tag);
    return text + " on " + glossary_.communicator(want.envelope.context);
  }

  static std::string describe_peer(const LooseEnd& want) {
    if (want.kind == RequestKind::send)
      return fmt::format("rank {} to receive {}", want.peer, show_bytes(want.bytes));
    if (want.envelope.source == kernel::any_source) return "a message from any rank";
    if (want.peer != kernel::unknown_rank) return fmt::format("a message from rank {}", want.peer);
    return fmt::format("a message from member {}", want.envelope.source);
  }

  void write_ended() {
    Ranks ended;
    for (Rank rank = 0; rank < standstill_.ranks(); ++rank) {
      if (standstill_.state(rank) == State::ended) ended.push_back(rank);
    }
    if (!ended.empty() && !text_.empty()) add_line(show_ranks(ended) + " had ended");
  }

  // One for each pair of calls.
  void write_near_misses() {
    std::set<std::pair<kernel::Address, kernel::Address>> shown;
    for (Rank rank = 0; rank < standstill_.ranks(); ++rank) {
      for (const LooseEnd& want : standstill_.wants(rank)) {
        const LooseEnd* send = standstill_.near_miss(want);
        if (!send || !shown.emplace(send->site.return_address, want.site.return_address).second)
          continue;
        add_line("near miss: " + describe_miss(*send, want));
        if (shown.size() == most_near_misses) return;
      }
    }
  }

  std::string describe_miss(const LooseEnd& send, const LooseEnd& want) const {
    std::string text =
        fmt::format("rank {} sent tag {} to rank {}", send.rank, send.envelope.tag, want.rank);
    if (send.envelope.context != want.envelope.context)
      text += ", but on " + glossary_.communicator(send.envelope.context);
    else if (want.envelope.tag != kernel::any_tag && want.envelope.tag != send.envelope.tag)
      text += fmt::format(", which wants tag {}", want.envelope.tag);
    else
      text += ", which wants it from another rank";
    return send.site.return_address == 0 ? text : text + ", in " + glossary_.call(send.site);
  }

  const Standstill& standstill_;
  const Glossary& glossary_;
  const Ranks cycle_;
  std::string text_;
};

}  // namespace

std::string to_text(const Standstill& standstill, const Glossary& glossary) {
  return StandstillWriter(standstill, glossary).write();
}

}  // namespace tutti::observe

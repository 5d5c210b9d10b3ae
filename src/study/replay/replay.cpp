#include "study/replay/replay.hpp"

#include <chrono>

#include "exec/no_memory.hpp"
#include "observe/progress.hpp"
#include "runtime/recording.hpp"
#include "runtime/replay/calls.hpp"
#include "runtime/replay/players.hpp"
#include "runtime/report.hpp"

namespace tutti::study {
namespace {

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void play(kernel::Kernel& kernel, runtime::Players& players, runtime::Referee& referee,
          runtime::Recording& recording, sim::Time limit) {
  constexpr unsigned turns_between_updates = 1 << 18;
  observe::Progress progress(kernel, seconds_now());
  for (unsigned turns = 1; !referee.all_ended(); ++turns) {
    const std::optional<kernel::Turn> turn = kernel.next_turn(limit);
    if (!turn) break;
    if (!players.take_turn(*turn)) {
      referee.rank_ended(turn->rank, 0, false);
      recording.rank_ended(turn->rank);
    }
    if (turns % turns_between_updates == 0) progress.update(seconds_now());
  }
  progress.clear();
}

}  // namespace

int replay(const std::string& path, runtime::RunOptions options) {
  trace::Trace trace(path, options.cluster.ranks);
  options.cluster.ranks = trace.ranks();
  options.ranks_as = "trace";
  const runtime::Cluster cluster(options.cluster);
  if (runtime::trace_kind(options, cluster.settings()) == runtime::TraceKind::replayable)
    throw InputError("a replay can be recorded only as FILE.json, FILE.otf2 or FILE.paje");
  options = cluster.with_settings(options);
  const runtime::Report report(options, cluster);

  coll::Chooser chooser = cluster.new_chooser(options.algorithms);
  network::Network network = cluster.new_network();
  exec::NoMemory memory;
  kernel::Kernel kernel(network, memory, cluster.hosts(), cluster.protocol());
  runtime::Recording recording(
      options, cluster, kernel,
      {runtime::name_of_call, [](kernel::Address) { return std::string(); }});
  runtime::Players players(kernel, cluster, chooser, trace, runtime::compute_factor(options));
  std::string place;
  runtime::Referee referee(kernel, trace.ranks(), [&](std::uint32_t rank) -> std::string_view {
    return place = trace.place(static_cast<kernel::Rank>(rank));
  });
  play(kernel, players, referee, recording, std::min(options.time_limit, sim::horizon));

  if (const std::string remark = trace.dialect().remark(); !remark.empty())
    write_error(fmt::format("tutti: note: {}\n", remark));
  std::vector<observe::CollectiveUse> collectives;
  for (const exec::Usage& usage : players.executor().usage())
    collectives.push_back(runtime::describe(usage));
  const runtime::Verdict verdict = recording.conclude(referee.verdict(options.time_limit));
  return report.deliver(verdict, kernel, std::move(collectives), recording.profile(), {path});
}

}  // namespace tutti::study

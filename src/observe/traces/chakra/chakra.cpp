#include "observe/traces/chakra/chakra.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "observe/traces/chakra/files.hpp"
#include "observe/traces/chakra/groups.hpp"
#include "observe/traces/chakra/pairing.hpp"

namespace tutti::chakra {
namespace {

constexpr std::int64_t most_declared_ranks = 1 << 22;

auto in_file(const std::string& path, auto work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", path, error.what());
  }
}

LoneGraph read_graph(const std::string& path, Shared& shared) {
  GraphBuilder builder(shared);
  const auto read = path.ends_with(".json") ? read_json : read_protobuf;
  read(path, [&](const Record& record) { builder.add(record); });
  LoneGraph lone = builder.finish();
  lone.graph.path = path;
  return lone;
}

// Those of the job that the file was recorded in, or 0 if it does not say.
kernel::Rank declared_ranks(const LoneGraph& lone) {
  const auto world = std::ranges::find_if(
      lone.groups, [](const DeclaredGroup& group) { return group.members.empty(); });
  if (world == lone.groups.end()) return 0;
  if (world->size < 0 || world->size > most_declared_ranks) {
    throw InputError("group {} has the size {}; the most is {}", quote(world->name), world->size,
                     most_declared_ranks);
  }
  return static_cast<kernel::Rank>(world->size);
}

// A single file may stand for any number of ranks, as in data-parallel training.
kernel::Rank count_ranks(const LoneGraph& first, std::size_t files, kernel::Rank expected) {
  const kernel::Rank declared = declared_ranks(first);
  if (files == 1) return expected > 0 ? expected : std::max(declared, 1);
  const auto ranks = static_cast<kernel::Rank>(files);
  if (declared > ranks)
    throw InputError("it was recorded with {} ranks, but there are {} files", declared, files);
  if (expected != 0 && expected != ranks) {
    throw InputError("the trace is of {} ranks, not {}; leave the number of ranks out", ranks,
                     expected);
  }
  return ranks;
}

void add_notes(trace::Graphs& trace, const Shared& shared) {
  if (trace.graphs.size() == 1 && trace.ranks > 1) {
    trace.notes.emplace_back("the trace has one file, which every rank plays");
  } else if (trace.ranks == 1 && !trace.groups.empty()) {
    trace.notes.emplace_back(
        "the trace has one file, so its collectives have one member; with -n, so many play it");
  }
  if (shared.without_peer > 0) {
    trace.notes.push_back(fmt::format(
        "{} no comm_type, comm_src or comm_dst, and took the recorded time on any "
        "network",
        counted(shared.without_peer, "node of communication has", "nodes of communication have")));
  }
  if (shared.on_some_dimensions > 0) {
    trace.notes.push_back(fmt::format(
        "{} only some dimensions by involved_dim, but ran in the whole group; use pg_name",
        counted(shared.on_some_dimensions, "collective names", "collectives name")));
  }
}

}  // namespace

trace::Graphs read_trace(const std::string& path, kernel::Rank ranks) {
  const std::vector<std::string> files = files_of(path);
  trace::Graphs trace;
  Shared shared;
  GroupFinder groups(trace, shared.group_names, files.size());
  for (const std::string& file : files) {
    in_file(file, [&] {
      LoneGraph lone = read_graph(file, shared);
      if (trace.graphs.empty()) trace.ranks = count_ranks(lone, files.size(), ranks);
      groups.add(lone, static_cast<kernel::Rank>(trace.graphs.size()));
      trace.graphs.push_back(std::move(lone.graph));
    });
  }
  trace.names = std::move(shared.node_names.all);
  add_notes(trace, shared);
  pair_messages(trace);
  pair_collectives(trace);
  return trace;
}

}  // namespace tutti::chakra

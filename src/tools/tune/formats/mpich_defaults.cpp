// A selection file replaces all of MPICH's own choices, so it has to repeat those that stay.
// They are the rules of the selector `mpich`, and those below for the calls that it does not cover.

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "coll/selectors/selector.hpp"
#include "tools/tune/formats/mpich_tree.hpp"

namespace tutti::tools::tune::mpich {
namespace {

// These come before the selector's rules.
//
// Version 4.1 renamed the blocking barrier, and a release takes a name that it does not know for a
// barrier that does nothing. So the barrier is MPI_Ibarrier's, which is a dissemination too. It
// must not go node by node: its tags would meet those of a pending MPI_Ibcast.
constexpr std::string_view blocking_defaults = R"(
[barrier]
-> allcomm_nb
[allgather]
comm_type=inter -> inter_local_gather_remote_bcast
[allgatherv]
comm_type=inter -> inter_remote_gather_local_bcast
[allreduce]
comm_type=inter -> inter_reduce_exchange_bcast
[alltoall alltoallv alltoallw]
comm_type=inter -> inter_pairwise_exchange
[bcast]
comm_type=inter -> inter_remote_send_local_bcast
[scan]
is_node_consecutive=yes -> intra_smp
[exscan]
[gather]
comm_type=inter total_msg_size<=2047 -> inter_local_gather_remote_send
[scatter]
comm_type=inter total_msg_size<=2047 -> inter_remote_send_local_scatter
[gather scatter]
comm_type=inter -> inter_linear
[gatherv scatterv]
-> allcomm_linear
[neighbor_allgather neighbor_allgatherv neighbor_alltoall neighbor_alltoallv neighbor_alltoallw]
-> allcomm_nb
[reduce]
comm_type=inter -> inter_local_reduce_remote_send
[reduce_scatter reduce_scatter_block]
comm_type=inter -> inter_remote_reduce_local_scatter
)";

constexpr std::string_view nonblocking_defaults = R"(
[iallgather]
comm_type=inter -> inter_sched_local_gather_remote_bcast
[iallgatherv]
comm_type=inter -> inter_sched_remote_gather_local_bcast
[iallgather iallgatherv]
comm_size=pow2 total_msg_size<=524287 -> intra_sched_recursive_doubling
total_msg_size<=81919                 -> intra_sched_brucks
                                      -> intra_sched_ring
[iallreduce]
comm_type=inter                                    -> inter_sched_remote_reduce_local_bcast
!avg_msg_size<=2048 is_op_built_in=yes !count<pow2 -> intra_sched_reduce_scatter_allgather
                                                   -> intra_sched_recursive_doubling
[ialltoall ialltoallv ialltoallw]
comm_type=inter        -> inter_sched_pairwise_exchange
is_sendbuf_inplace=yes -> intra_sched_inplace
[ialltoall]
!comm_size<=8 avg_msg_size<=2048 -> intra_sched_brucks
avg_msg_size<=32768              -> intra_sched_permuted_sendrecv
                                 -> intra_sched_pairwise
[ialltoallv ialltoallw]
-> intra_sched_blocked
[ibarrier]
comm_type=inter -> inter_sched_bcast
                -> intra_sched_recursive_doubling
[ibcast]
comm_type=inter                     -> inter_sched_flat
comm_hierarchy=parent               -> intra_sched_smp
comm_size<=7                        -> intra_sched_binomial
avg_msg_size<=12287                 -> intra_sched_binomial
comm_size=pow2 avg_msg_size<=524287 -> intra_sched_scatter_recursive_doubling_allgather
                                    -> intra_sched_scatter_ring_allgather
[iscan]
comm_hierarchy=parent -> intra_sched_smp
[iexscan iscan]
-> intra_sched_recursive_doubling
[igather]
comm_type=inter total_msg_size<=2047 -> inter_sched_short
comm_type=inter                      -> inter_sched_long
[iscatter]
comm_type=inter total_msg_size<=2047 -> inter_sched_remote_send_local_scatter
comm_type=inter                      -> inter_sched_linear
[igather iscatter]
-> intra_sched_binomial
[igatherv iscatterv ineighbor_allgather ineighbor_allgatherv]
-> allcomm_sched_linear
[ineighbor_alltoall ineighbor_alltoallv ineighbor_alltoallw]
-> allcomm_sched_linear
[ireduce]
comm_type=inter                                    -> inter_sched_local_reduce_remote_send
comm_hierarchy=parent is_commutative=yes           -> intra_sched_smp
!avg_msg_size<=2048 is_op_built_in=yes !count<pow2 -> intra_sched_reduce_scatter_gather
                                                   -> intra_sched_binomial
[ireduce_scatter ireduce_scatter_block]
comm_type=inter                           -> inter_sched_remote_reduce_local_scatterv
is_commutative=yes total_msg_size<=524287 -> intra_sched_recursive_halving
is_commutative=yes                        -> intra_sched_pairwise
[ireduce_scatter]
comm_size=pow2 is_block_regular=yes -> intra_sched_noncommutative
[ireduce_scatter_block]
comm_size=pow2 -> intra_sched_noncommutative
[ireduce_scatter ireduce_scatter_block]
-> intra_sched_recursive_doubling
)";

Rule parse_rule(std::string_view line) {
  const std::vector<std::string_view> words = split_at_any(line, " ");
  return {{words.begin(), words.end() - 2}, std::string(words.back())};
}

std::string translate(const coll::Condition& condition) {
  static const std::map<std::string_view, std::string_view> tests{
      {"ranks", "comm_size<="},
      {"power_of_two", "comm_size=pow2"},
      {"bytes", "avg_msg_size<="},
      {"total", "total_msg_size<="},
      {"count", "count<pow2"},
      {"nodes", "comm_hierarchy=parent"},
      {"ranks_per_node", "comm_hierarchy=parent"},
      {"consecutive_nodes", "is_node_consecutive=yes"},
      {"equal_blocks", "is_block_regular=yes"},
      {"in_place", "is_sendbuf_inplace=yes"},
      {"commutative", "is_commutative=yes"},
      {"builtin_op", "is_op_built_in=yes"}};
  std::string test(tests.at(condition.measure()));
  const bool negated = condition.holds_above_bound() == (test.find('<') != std::string::npos);
  if (test.ends_with("<="))
    test += std::to_string(condition.bound() - (condition.holds_at_bound() == negated ? 1 : 0));
  return negated ? "!" + test : test;
}

// `smp` stands in for the device's node-by-node collectives, which must be switched off.
Rule translate(const coll::Rule& rule) {
  const std::string& name = rule.choice.name;
  Rule translated{.algorithm =
                      "intra_" + (name == "two_level" ? "smp" : name.substr(name.find(':') + 1))};
  for (const coll::Condition& condition : rule.conditions)
    translated.tests.push_back(translate(condition));
  return translated;
}

Section& section_of(std::vector<Section>& sections, std::string_view collective) {
  const auto found = std::ranges::find(sections, collective, &Section::collective);
  return found != sections.end() ? *found : sections.emplace_back(Section{std::string(collective)});
}

}  // namespace

std::vector<Section> default_sections() {
  std::vector<Section> sections;
  std::vector<std::string_view> heading;
  for (const std::string_view text : {blocking_defaults, nonblocking_defaults}) {
    for (const std::string_view line : split_at_any(text, "\n")) {
      const bool is_heading = line.starts_with('[');
      if (is_heading) heading = split_at_any(line, "[ ]");
      for (const std::string_view collective : heading) {
        Section& section = section_of(sections, collective);
        if (!is_heading) section.rules.push_back(parse_rule(line));
      }
    }
  }
  const coll::Library library;
  const auto selector = coll::Selector::open(library, "mpich");
  for (const coll::Collective collective : coll::all_collectives()) {
    for (const coll::Rule& rule : selector->rules(collective))
      section_of(sections, name_of(collective)).rules.push_back(translate(rule));
  }
  return sections;
}

}  // namespace tutti::tools::tune::mpich

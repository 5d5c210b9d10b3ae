// The OSU micro-benchmarks, versions 5 to 7.
#include <algorithm>

#include "base/text.hpp"
#include "tools/calibrate/read/size_table.hpp"

namespace tutti::calibrate {
namespace {

struct OsuTest {
  std::string_view title;
  Pattern pattern;
  coll::Collective collective = coll::Collective::barrier;
};

constexpr OsuTest osu_collective(std::string_view title, coll::Collective collective) {
  return {title, Pattern::collective, collective};
}

// Tests of GPUs' buffers, of threads and of non-blocking calls have other titles.
constexpr OsuTest osu_tests[] = {
    {"MPI Latency Test", Pattern::pingpong},
    {"MPI Bandwidth Test", Pattern::window},
    {"MPI Bi-Directional Bandwidth Test", Pattern::windows_both_ways},
    {"MPI Multi Latency Test", Pattern::pingpongs},
    {"MPI Multiple Bandwidth / Message Rate Test", Pattern::windows},
    osu_collective("MPI Allgather Latency", coll::Collective::allgather),
    osu_collective("MPI Allgatherv Latency", coll::Collective::allgatherv),
    osu_collective("MPI Allreduce Latency", coll::Collective::allreduce),
    osu_collective("MPI All-to-All Personalized Exchange Latency", coll::Collective::alltoall),
    osu_collective("MPI All-to-Allv Personalized Exchange Latency", coll::Collective::alltoallv),
    osu_collective("MPI Barrier Latency", coll::Collective::barrier),
    osu_collective("MPI Broadcast Latency", coll::Collective::bcast),
    osu_collective("MPI Gather Latency", coll::Collective::gather),
    osu_collective("MPI Gatherv Latency", coll::Collective::gatherv),
    osu_collective("MPI Reduce Latency", coll::Collective::reduce),
    osu_collective("MPI Reduce_scatter Latency", coll::Collective::reduce_scatter),
    osu_collective("MPI Scatter Latency", coll::Collective::scatter),
    osu_collective("MPI Scatterv Latency", coll::Collective::scatterv)};

class OsuTable final : public SizeTable {
 public:
  OsuTable(const Row& heading, const OsuTest& test, Findings& findings)
      : SizeTable(findings, Use::read), experiment_{test.pattern, findings.pair()} {
    experiment_.collective = test.collective;
    experiment_.takes_mean = test.pattern == Pattern::collective;
    expect_columns(first_figure() + (test.pattern == Pattern::windows ? 2 : 1));
    if (test.pattern == Pattern::collective) {
      const std::optional<Job> job = findings.job(heading, 0);
      if (job) experiment_.job = *job;
      if (!job) leave_out();
    } else if (!is_of_one_pair(test.pattern)) {
      const Source& source = findings.source();
      place_pairs(heading, std::max(1, source.nodes * source.ranks_per_node / 2));
    }
  }

 private:
  bool is_barrier() const {
    return experiment_.pattern == Pattern::collective &&
           experiment_.collective == coll::Collective::barrier;
  }
  bool gives_rates() const {
    return experiment_.pattern == Pattern::window || experiment_.pattern == Pattern::windows ||
           experiment_.pattern == Pattern::windows_both_ways;
  }
  std::size_t first_figure() const { return is_barrier() ? 0 : 1; }

  // The first half of the ranks send to the second. As a rule each half has a node.
  void place_pairs(const Row& row, int pairs) {
    const bool is_stated = findings_.source().nodes > 0;
    experiment_.job =
        is_stated ? findings_.job(row, 2 * pairs).value_or(Job{}) : Job{2 * pairs, pairs};
    experiment_.distance = pairs;
    experiment_.pattern = gives_rates() ? (pairs > 1 ? Pattern::windows : Pattern::window)
                                        : (pairs > 1 ? Pattern::pingpongs : Pattern::pingpong);
  }

  void read_comment(const Row& row) override {
    if (row.size() == 10 && row[2] == "pairs:" && gives_rates()) {
      // # [ pairs: 4 ] [ window size: 64 ]
      place_pairs(row, static_cast<int>(row.whole_number(3, 1, most_ranks >> 1)));
      if (row[8] == "varied") return leave_out();
      experiment_.window = static_cast<int>(row.whole_number(8, 1, 1 << 16));
    } else if (row.size() > 2 && row[1] == (is_barrier() ? "Avg" : "Size")) {
      read_column_names(row);
    }
  }

  // Each column of figures has a unit, but for the sizes and a few with known names.
  void read_column_names(const Row& row) {
    const std::string_view unit = gives_rates() ? "MB/s" : "(us)";
    const std::string_view text = row.text();
    if (!row.says(unit))
      row.refuse(fmt::format("under the '# OSU' line above, the figures must be in {}", unit));
    std::size_t columns = first_figure() + std::ranges::count(text, '(');
    for (const std::string_view name :
         {" MB/s", "Messages/s", "Iterations", "Validation", "Transmit"})
      columns += row.says(name) ? 1 : 0;
    expect_columns(columns);
    if (experiment_.pattern == Pattern::collective)
      experiment_.takes_mean = columns < first_figure() + 3 || !row.says("Max Latency");
  }

  bool read_size(const Row& row) override {
    if (row.says("Fail")) row.refuse("the benchmark's own validation has failed");
    std::int64_t bytes = is_barrier() ? 0 : row.whole_number(0, 0, largest_message);
    if (gives_rates()) {
      if (bytes == 0) return false;
      const int ways = experiment_.pattern == Pattern::windows_both_ways ? 2 : experiment_.distance;
      const double moved = static_cast<double>(bytes) * experiment_.window * ways;
      findings_.add(row, experiment_, {bytes, moved / (row.positive(1) * 1e6)});
    } else if (experiment_.pattern != Pattern::collective) {
      findings_.add(row, experiment_, {bytes, row.positive(1) * 1e-6, steady_rounds});
    } else {
      // Its size is that of the whole vector.
      if (experiment_.collective == coll::Collective::reduce_scatter)
        bytes = bytes / 4 / experiment_.job.ranks * 4;
      const std::size_t column = first_figure() + (experiment_.takes_mean ? 0 : 2);
      if (bytes > 0 || is_barrier())
        findings_.add(row, experiment_, {bytes, row.positive(column) * 1e-6});
    }
    return true;
  }

  Experiment experiment_;
};

}  // namespace

std::unique_ptr<Section> open_osu(const Row& row, Findings& findings) {
  if (!row[0].starts_with('#') || !row.says("# OSU")) return nullptr;
  for (const OsuTest& test : osu_tests) {
    if (row.says(test.title)) return std::make_unique<OsuTable>(row, test, findings);
  }
  return std::make_unique<SizeTable>(findings, SizeTable::Use::left_out);
}

}  // namespace tutti::calibrate

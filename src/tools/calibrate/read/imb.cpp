// IMB-MPI1, of the Intel MPI Benchmarks.
#include "base/text.hpp"
#include "tools/calibrate/read/size_table.hpp"

namespace tutti::calibrate {
namespace {

struct ImbTest {
  std::string_view name;
  Pattern pattern;
  coll::Collective collective = coll::Collective::barrier;
};

// The two forms of Reduce_scatter are missing, since versions disagree on what their size is.
constexpr ImbTest imb_tests[] = {{"PingPong", Pattern::pingpong},
                                 {"PingPing", Pattern::swap},
                                 {"Sendrecv", Pattern::ring},
                                 {"Exchange", Pattern::neighbours},
                                 {"Allgather", Pattern::collective, coll::Collective::allgather},
                                 {"Allgatherv", Pattern::collective, coll::Collective::allgatherv},
                                 {"Allreduce", Pattern::collective, coll::Collective::allreduce},
                                 {"Alltoall", Pattern::collective, coll::Collective::alltoall},
                                 {"Alltoallv", Pattern::collective, coll::Collective::alltoallv},
                                 {"Barrier", Pattern::collective, coll::Collective::barrier},
                                 {"Bcast", Pattern::collective, coll::Collective::bcast},
                                 {"Gather", Pattern::collective, coll::Collective::gather},
                                 {"Gatherv", Pattern::collective, coll::Collective::gatherv},
                                 {"Reduce", Pattern::collective, coll::Collective::reduce},
                                 {"Scatter", Pattern::collective, coll::Collective::scatter},
                                 {"Scatterv", Pattern::collective, coll::Collective::scatterv}};

class ImbTable final : public SizeTable {
 public:
  ImbTable(const ImbTest& test, Findings& findings)
      : SizeTable(findings, Use::read, is_of_one_pair(test.pattern) ? 4 : 0),
        experiment_{.pattern = test.pattern, .collective = test.collective},
        ranks_(is_of_one_pair(test.pattern) ? 2 : 0) {}

 private:
  bool has_sizes() const {
    return experiment_.pattern != Pattern::collective ||
           experiment_.collective != coll::Collective::barrier;
  }

  void read_comment(const Row& row) override {
    if (row.size() == 4 && row[1] == "#processes") {
      ranks_ = static_cast<int>(row.whole_number(3, 1, most_ranks));
    } else if (row.says("additional process")) {
      others_wait_ = true;
    } else if (row[0] == (has_sizes() ? "#bytes" : "#repetitions")) {
      const std::string_view name = is_of_one_pair(experiment_.pattern) ? "t[usec]" : "t_max[usec]";
      for (time_column_ = 0; time_column_ < row.size() && row[time_column_] != name;)
        ++time_column_;
      if (time_column_ == row.size()) row.refuse(fmt::format("a column must be '{}'", name));
      expect_columns(row.size());
    }
  }

  // The first ranks of a larger job take part. Only the user knows whether they share a node, but
  // a lone ping-pong was meant to be between two.
  std::optional<Job> job(const Row& row) {
    const bool is_part = others_wait_ && experiment_.pattern != Pattern::pingpong;
    return findings_.job(row, is_part && findings_.source().nodes == 0 ? 0 : ranks_);
  }

  bool read_size(const Row& row) override {
    const std::optional<Job> place = job(row);
    if (!place || place->ranks < 2 || time_column_ >= row.size()) return false;
    experiment_.job = *place;
    const std::int64_t bytes = has_sizes() ? row.whole_number(0, 0, largest_message) : 0;
    const bool is_collective = experiment_.pattern == Pattern::collective;
    if (is_collective && has_sizes() && bytes == 0) return true;  // the call returns at once
    findings_.add(row, experiment_,
                  {bytes, row.positive(time_column_) * 1e-6, is_collective ? 1 : steady_rounds});
    return true;
  }

  Experiment experiment_;
  int ranks_;
  bool others_wait_ = false;
  std::size_t time_column_ = is_of_one_pair(experiment_.pattern) || !has_sizes() ? 2 : 3;
};

}  // namespace

std::unique_ptr<Section> open_imb(const Row& row, Findings& findings) {
  if (!row[0].starts_with('#') || !row.says("# Benchmarking")) return nullptr;
  for (const ImbTest& test : imb_tests) {
    if (row[row.size() - 1] == test.name) return std::make_unique<ImbTable>(test, findings);
  }
  return std::make_unique<SizeTable>(findings, SizeTable::Use::left_out);
}

}  // namespace tutti::calibrate

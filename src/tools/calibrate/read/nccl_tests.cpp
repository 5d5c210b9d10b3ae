// The output of NVIDIA's nccl-tests. It lists its GPUs, and then has a row for each size, with the
// times out of place and in place. Only newer versions name their collective.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "tools/calibrate/read/section.hpp"

namespace tutti::calibrate {
namespace {

using coll::Collective;

struct NcclTest {
  std::string_view name;
  Collective collective;
};

// "reduce" comes after the names that hold it.
constexpr NcclTest nccl_tests[] = {{"all_reduce", Collective::allreduce},
                                   {"allreduce", Collective::allreduce},
                                   {"all_gather", Collective::allgather},
                                   {"allgather", Collective::allgather},
                                   {"reduce_scatter", Collective::reduce_scatter_block},
                                   {"reducescatter", Collective::reduce_scatter_block},
                                   {"alltoall", Collective::alltoall},
                                   {"broadcast", Collective::bcast},
                                   {"reduce", Collective::reduce},
                                   {"gather", Collective::gather},
                                   {"scatter", Collective::scatter}};

std::optional<Collective> collective_named_in(std::string_view text) {
  for (const NcclTest& test : nccl_tests) {
    if (text.find(test.name) != text.npos) return test.collective;
  }
  return std::nullopt;
}

// Launchers may start each line with "[1,0]<stdout>:" or "0: ".
Row without_label(const Row& row) {
  const std::string_view text = row.text();
  const std::size_t colon = text.find(':');
  const std::string_view label = text.substr(0, colon);
  const bool has_label =
      colon != text.npos && (label.ends_with("<stdout>") || parse_whole_number(label));
  return {has_label ? text.substr(colon + 1) : text, row.place()};
}

bool is_nccl_heading(const Row& row) {
  return row.says("# Collective test starting") || (row.says("# nThread") && row.says("minBytes"));
}

class NcclTests final : public Section {
 public:
  NcclTests(const Row& heading, Findings& findings)
      : findings_(findings), is_named_(heading.says("starting")), awaits_settings_(is_named_) {
    const std::string& path = findings.source().path;
    collective_ =
        collective_named_in(is_named_ ? heading.text() : path.substr(path.rfind('/') + 1));
  }

  bool is_at_home(const Row& row) const override {
    return awaits_settings_ && row.says("# nThread");
  }

  bool read(const Row& labelled) override {
    const Row row = without_label(labelled);
    if (row.size() == 0 || row.says("NCCL INFO") || row.says("NCCL version")) return true;
    if (row[0].starts_with('#')) {
      read_comment(row);
      return true;
    }
    if (!row.is_of_figures()) return true;
    if (is_named_ && !collective_) return false;  // such as sendrecv
    if (ranks_ < 2 || !is_whole(row)) return false;

    const std::size_t time = row.size() - 1 - from_end_;
    const double microseconds = row.positive(time);
    const std::int64_t bytes = row.whole_number(0, 0, largest_message);
    if (!collective_) collective_ = collective_by_rates(row, time);
    if (bytes == 0) return true;
    if (!collective_) {
      undecided_.push_back({bytes, microseconds * 1e-6});
      return true;
    }
    if (parse_number(row[time + 3]).value_or(0) >= 1) row.refuse("this run gave wrong values");
    for (const Sample& earlier : std::exchange(undecided_, {}))
      add(row, earlier);
    add(row, {bytes, microseconds * 1e-6});
    return true;
  }

  std::optional<std::string> unfinished() const override {
    if (undecided_.empty()) return std::nullopt;
    return "this output of nccl-tests does not show its collective; put the test's name into the "
           "file's, as in all_gather.log";
  }

 private:
  void read_comment(const Row& row) {
    if (row.says("nThread")) awaits_settings_ = false;
    const std::vector<std::string_view> all = words(row.text().substr(1));
    if (const auto on = std::ranges::find(all, "on"); row.says("Rank") && all.end() - on > 1) {
      ++gpus_of_host_[std::string(on[1])];
      ++ranks_;
    }
    if (!row.says("algbw") || !row.says("size")) return;
    const auto time = std::ranges::find_if(all, [](auto word) { return word.ends_with("time"); });
    columns_ = all.size();
    from_end_ = all.end() - time - 1;
  }

  // Columns without a value, such as the op of an allgather, are blank in old versions.
  bool is_whole(const Row& row) const {
    return from_end_ >= 3 && row.size() <= columns_ && row.size() >= from_end_ + 3;
  }

  // The bus bandwidth is the size over the time, times a factor that depends on the collective.
  std::optional<Collective> collective_by_rates(const Row& row, std::size_t time) const {
    const double rate = parse_number(row[time + 1]).value_or(0);
    if (rate < 5) return std::nullopt;
    const double factor = parse_number(row[time + 2]).value_or(0) / rate;
    const double share = (ranks_ - 1.0) / ranks_;
    const bool reduces = row.says("sum") || row.says("prod") || row.says("max") ||
                         row.says("min") || row.says("avg");
    const bool has_root = time == 5 && row[4] != "-1";
    if (!reduces || has_root) return std::nullopt;
    if (std::abs(factor - 2 * share) < 0.02) return Collective::allreduce;
    if (std::abs(factor - share) < 0.02) return Collective::reduce_scatter_block;
    return std::nullopt;
  }

  void add(const Row& row, Sample sample) {
    const int each = gpus_of_host_.begin()->second;
    if (std::ranges::any_of(gpus_of_host_, [&](const auto& host) { return host.second != each; }))
      row.refuse("the hosts of this run have unequal numbers of GPUs");
    // The printed size is that of the larger buffer.
    if (collective_ != Collective::allreduce && collective_ != Collective::bcast &&
        collective_ != Collective::reduce)
      sample.bytes /= ranks_;
    findings_.add(row,
                  {.pattern = Pattern::collective,
                   .job = {.ranks = ranks_, .ranks_per_node = each, .on_gpus = true},
                   .collective = *collective_,
                   .takes_mean = true},
                  sample);
  }

  Findings& findings_;
  bool is_named_;
  bool awaits_settings_;
  std::optional<Collective> collective_;
  std::map<std::string, int> gpus_of_host_;
  int ranks_ = 0;
  std::size_t columns_ = 0;
  std::size_t from_end_ = 0;  // the columns after the first time
  std::vector<Sample> undecided_;
};

}  // namespace

std::unique_ptr<Section> open_nccl_tests(const Row& row, Findings& findings) {
  return is_nccl_heading(row) ? std::make_unique<NcclTests>(row, findings) : nullptr;
}

}  // namespace tutti::calibrate

// hpccoutf.txt of the HPC Challenge. Its summary repeats all that matters, as KEY=VALUE.
#include "base/text.hpp"
#include "tools/calibrate/read/section.hpp"

namespace tutti::calibrate {
namespace {

constexpr std::string_view summary_heading = "Begin of Summary section";

class HpccOutput final : public Section {
 public:
  explicit HpccOutput(Findings& findings) : findings_(findings) {}

  bool read(const Row& row) override {
    const std::vector<std::string_view> parts = split(row.text(), '=');
    if (row.says("End of Summary section")) {
      has_summary_ = true;
      return add_all(row);
    }
    if (parts.size() == 2 && row.size() == 1)
      values_.insert_or_assign(parts[0], Row(parts[1], row.place()));
    return !has_summary_ || !row.is_of_figures();
  }

  bool is_at_home(const Row& row) const override {
    return !has_summary_ && row.says(summary_heading);
  }

  std::optional<std::string> unfinished() const override {
    if (has_summary_) return std::nullopt;
    return "HPCC's summary is missing or cut short; it did not finish";
  }

 private:
  // A test that did not run has -1.
  std::optional<double> value(std::string_view key) const {
    const auto found = values_.find(key);
    if (found == values_.end() || found->second.size() == 0) return std::nullopt;
    const double number = found->second.number(0, -1, 1e12);
    return number > 1e-12 ? std::optional(number) : std::nullopt;
  }

  // In a ring, its figures are for one of the two messages that a rank sends.
  void add(const Row& row, const Experiment& experiment, const std::string& latency_prefix,
           const std::string& bandwidth_prefix) {
    constexpr std::int64_t short_bytes = 8;
    constexpr std::int64_t long_bytes = 2000000;
    const double messages = experiment.pattern == Pattern::pingpong ? 1 : 2;
    if (const std::optional<double> latency = value(latency_prefix + "Latency_usec"))
      findings_.add(row, experiment, {short_bytes, messages * *latency * 1e-6, steady_rounds});
    if (const std::optional<double> rate = value(bandwidth_prefix + "Bandwidth_GBytes"))
      findings_.add(row, experiment, {long_bytes, messages * long_bytes / (*rate * 1e9), 2});
  }

  // STREAM measures memory only if its three arrays are far larger than a core's caches.
  void add_memory(const Row& row, const Job& job) {
    constexpr double shortest_array = 1 << 22;
    constexpr double part_of_peak = 0.8;
    if (value("STREAM_VectorSize").value_or(0) < shortest_array) return;
    Measurements& all = findings_.all();
    if (const std::optional<double> rate = value("StarSTREAM_Triad")) {
      all.hints.push_back({"nodes.memory_bandwidth",
                           fmt::format("{:.4g}GB/s", *rate * job.ranks_per_node / part_of_peak),
                           row.place()});
    }
    // It counts each byte twice, as read and as written.
    if (const std::optional<double> rate = value("SingleSTREAM_Copy");
        rate && value("STREAM_Threads") == 1)
      all.hints.push_back(
          {"model.copy_bandwidth", fmt::format("{:.4g}GB/s", *rate / 2), row.place()});
  }

  bool add_all(const Row& row) {
    const auto ranks = values_.find("CommWorldProcs");
    if (ranks == values_.end() || ranks->second.size() == 0)
      row.refuse("HPCC's summary has no 'CommWorldProcs'");
    const std::optional<Job> job =
        findings_.job(row, static_cast<int>(ranks->second.whole_number(0, 2, most_ranks)));
    if (!job) return false;

    // It tries many pairs. The best are neighbours, and most are in different halves of the job.
    if (job->ranks > 2) add(row, {Pattern::pingpong, *job}, "MinPingPong", "MaxPingPong");
    add(row, {Pattern::pingpong, *job, job->ranks / 2}, "AvgPingPong", "AvgPingPong");
    add(row, {Pattern::neighbours, *job}, "NaturallyOrderedRing", "NaturallyOrderedRing");
    add(row, {Pattern::strangers, *job}, "RandomlyOrderedRing", "RandomlyOrderedRing");
    add_memory(row, *job);
    return true;
  }

  Findings& findings_;
  std::map<std::string_view, Row> values_;
  bool has_summary_ = false;
};

}  // namespace

std::unique_ptr<Section> open_hpcc(const Row& row, Findings& findings) {
  if (!row.says("HPC Challenge Benchmark") && !row.says(summary_heading)) return nullptr;
  return std::make_unique<HpccOutput>(findings);
}

}  // namespace tutti::calibrate

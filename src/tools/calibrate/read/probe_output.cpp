// What probe/probe.c prints. Each version only adds kinds of lines.
#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/registry/collectives.hpp"
#include "model/native.hpp"
#include "tools/calibrate/read/section.hpp"

namespace tutti::calibrate {
namespace {

// A line with one figure, which stands for a key of the platform.
struct ProbedFigure {
  std::string_view table;
  std::string_view key;
  std::string_view unit;
};

constexpr ProbedFigure probed_figures[] = {{"model", "eager_limit", "B"},
                                           {"model", "local_eager_limit", "B"},
                                           {"model", "queue", "B"},
                                           {"model", "socket_buffer", "B"},
                                           {"model", "copy_bandwidth", "B/s"},
                                           {"model", "pack_bandwidth", "B/s"},
                                           {"model", "reduce_bandwidth", "B/s"},
                                           {"nodes", "cores", ""},
                                           {"nodes", "sockets", ""},
                                           {"nodes", "numa_domains", ""},
                                           {"nodes", "cores_per_cache", ""},
                                           {"nodes", "cache", "B"},
                                           {"nodes", "memory_bandwidth", "B/s"}};

class ProbeOutput final : public Section {
 public:
  explicit ProbeOutput(Findings& findings) : findings_(findings) {}

  bool read(const Row& row) override {
    const std::string_view key = row[0];
    const auto pattern = std::ranges::find(pattern_names, key);
    const auto* const figure = std::ranges::find(probed_figures, key, &ProbedFigure::key);
    Measurements& all = findings_.all();
    if (pattern != pattern_names.end()) {
      read_sample(row, static_cast<Pattern>(pattern - pattern_names.begin()));
    } else if (figure != std::end(probed_figures)) {
      expect_words(row, 2);
      const double value = row.number(1, 0, 1e15);
      const std::string text = figure->unit == "B/s" ? format_bandwidth(value)
                                                     : fmt::format("{:.0f}{}", value, figure->unit);
      (figure->table == "nodes" ? all.hints : all.figures)
          .push_back({fmt::format("{}.{}", figure->table, key), text, row.place()});
    } else if (key == "host") {
      read_host(row);
    } else if (key == "library" || key == "selector") {
      expect_words(row, 2);
      all.hints.push_back({fmt::format("model.{}", key), std::string(row[1]), row.place()});
    } else if (key == "start_skew") {
      expect_words(row, 2);
      const double seconds = std::min(row.number(1, 0, 1e6), model::longest_model_time);
      all.figures.push_back({"model.start_skew", format_latency(seconds), row.place()});
    } else if (key == "mix") {
      expect_words(row, 2);
      all.mix_seconds = row.number(1, 1e-6, 1e3);
    } else if (key == "end") {
      ended_ = true;
    } else {
      return key.starts_with('#') || !row.has_digits();
    }
    return true;
  }

  std::optional<std::string> unfinished() const override {
    return "the probe's last line, 'end', is missing; it did not finish";
  }
  bool has_ended() const override { return ended_; }

 private:
  static void expect_words(const Row& row, std::size_t count) {
    if (row.size() != count)
      row.refuse(fmt::format("{} must have {}", quote(row.text()), counted(count, "word")));
  }

  void read_host(const Row& row) {
    constexpr std::size_t most_probed_ranks = 4096;
    expect_words(row, 2);
    if (job_.hosts.size() == most_probed_ranks)
      row.refuse(fmt::format("a probe may have at most {} ranks", most_probed_ranks));
    job_.hosts.emplace_back(row[1]);
    job_.ranks = static_cast<int>(job_.hosts.size());
  }

  // PATTERN DISTANCE BYTES ROUNDS SECONDS, where a collective has its name for a distance.
  void read_sample(const Row& row, Pattern pattern) {
    expect_words(row, 5);
    if (job_.hosts.size() < 2) row.refuse("the lines that name two or more hosts must come first");
    Experiment experiment{pattern, job_};
    if (pattern != Pattern::collective) {
      experiment.distance = static_cast<int>(row.whole_number(1, 1, job_.ranks - 1));
    } else {
      try {
        experiment.collective = coll::parse_collective(row[1]);
      } catch (const InputError& error) {
        row.refuse(error.what());
      }
    }
    const auto rounds = static_cast<int>(row.whole_number(3, 1, 1e6));
    const int ways = pattern == Pattern::pingpong || pattern == Pattern::pingpongs ? 2 : 1;
    findings_.add(
        row, experiment,
        {row.whole_number(2, 0, largest_message), row.positive(4) / rounds / ways, rounds});
  }

  Findings& findings_;
  Job job_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Section> open_probe(const Row& row, Findings& findings) {
  if (row[0] != "tutti-probe") return nullptr;
  if (row.size() != 2 || (row[1] != "1" && row[1] != "2" && row[1] != "3"))
    row.refuse("this Tutti reads 'tutti-probe 1' to 'tutti-probe 3', not " + quote(row.text()));
  return std::make_unique<ProbeOutput>(findings);
}

}  // namespace tutti::calibrate

#include "tools/calibrate/measurements.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "model/native.hpp"
#include "tools/calibrate/row.hpp"

namespace tutti::tools {
namespace {

constexpr std::size_t most_experiments = 2000;
constexpr std::size_t most_probed_ranks = 4096;
constexpr double largest_message = 1L << 40;

// Enough for a steady state, for tools that give only a mean.
constexpr int steady_rounds = 8;

// NetPIPE has no heading, but its columns agree. Version 3 writes bytes, megabits a second and
// seconds. Version 5 writes bytes; the mean, least and most gigabits a second; and microseconds.
std::optional<double> seconds_of_netpipe(const Row& row) {
  if (row.size() != 3 && row.size() != 5) return std::nullopt;
  const bool is_older = row.size() == 3;
  const double bits = 8 * parse_number(row[0]).value_or(-1);
  const double rate = parse_number(row[1]).value_or(-1) * (is_older ? 1e6 : 1e9);
  const double seconds = parse_number(row[row.size() - 1]).value_or(-1) * (is_older ? 1 : 1e-6);
  const double rounding = is_older ? 0 : 0.0005e9;
  if (bits < 0 || rate < 0 || seconds < 1e-12 || seconds > 1e6) return std::nullopt;
  if (std::abs(rate - bits / seconds) > 0.15 * bits / seconds + rounding) return std::nullopt;
  return seconds;
}

// Saved output has a job's other messages around its table, and several tables may follow one
// another. So each heading says how to read the rows after it, for as long as they fit it.
class MeasurementReader {
 public:
  explicit MeasurementReader(Measurements& all) : all_(all) {}

  // False if the line has figures, and they are left out.
  bool read(const Row& row) {
    if (row.size() == 0) return true;
    if (row[0] == "tutti-probe") return begin_probe(row);
    if (table_.tool == Tool::probe) return read_probe_line(row);
    if (row[0].starts_with('#')) return read_heading(row);
    return row.is_of_figures() ? read_figures(row) : !row.has_digits();
  }

  bool is_cut_short() const { return table_.tool == Tool::probe; }

 private:
  enum class Tool : std::uint8_t { none, probe, osu_latency, osu_bw, imb, other };

  struct Table {
    Tool tool = Tool::none;
    std::size_t columns = 0;  // 0 until the heading or the first row tells
    double last_bytes = -1;
  };

  void add(const Row& row, Experiment experiment) {
    if (all_.experiments.size() == most_experiments)
      row.refuse(fmt::format("there may be at most {} measurements", most_experiments));
    all_.experiments.push_back(experiment);
  }

  void add_pingpong(const Row& row, double one_way) {
    add(row, {Traffic::pingpong, 1, row.whole_number(0, 0, largest_message), steady_rounds,
              2 * one_way * steady_rounds});
  }

  bool read_heading(const Row& row) {
    if (row.says("# OSU")) {
      table_ = {Tool::other};
      if (row.says("MPI Latency Test")) table_ = {Tool::osu_latency, 2};
      if (row.says("MPI Bandwidth Test")) table_ = {Tool::osu_bw, 2};
    } else if (row.says("# Benchmarking")) {
      table_ = row[row.size() - 1] == "PingPong" ? Table{Tool::imb, 4} : Table{Tool::other};
    } else if (row[0] == "#bytes" || (row.size() > 2 && row[1] == "Size")) {
      read_column_names(row);
    }
    return true;
  }

  // Each of OSU's columns of figures has a unit in brackets, but for the sizes and iterations.
  void read_column_names(const Row& row) {
    if (table_.tool == Tool::none) return;
    if (table_.tool == Tool::other) {
      table_ = {Tool::other};
    } else if (table_.tool == Tool::imb) {
      if (row.size() < 3 || row[2] != "t[usec]") row.refuse("the third column must be 't[usec]'");
      table_ = {Tool::imb, row.size()};
    } else {
      const std::string_view unit = table_.tool == Tool::osu_bw ? "(MB/s)" : "(us)";
      const std::string_view text = row.text();
      if (!text.substr(std::min(text.find('('), text.size())).starts_with(unit))
        row.refuse(fmt::format("under the '# OSU' line above, the second column must be {}", unit));
      const std::size_t units = std::ranges::count(text, '(');
      table_ = {table_.tool, 1 + units + row.says("Iterations") + row.says("Validation")};
    }
  }

  bool read_figures(const Row& row) {
    const double bytes = parse_number(row[0]).value_or(table_.last_bytes + 1);
    const bool fits_heading = table_.columns == 0 || row.size() == table_.columns;
    const bool goes_on = table_.tool != Tool::none && fits_heading && bytes > table_.last_bytes;
    if (!goes_on) {
      if (const std::optional<double> seconds = seconds_of_netpipe(row)) {
        table_ = {};
        add_pingpong(row, *seconds);
        return true;
      }
      if (table_.tool != Tool::other) refuse_stray(row);
    }
    table_.columns = row.size();
    table_.last_bytes = bytes;
    return table_.tool != Tool::other && read_row_of_table(row);
  }

  [[noreturn]] void refuse_stray(const Row& row) const {
    const std::string text = quote(row.text());
    if (table_.tool == Tool::none)
      row.refuse(text + " has no heading above it, and is not a row of NetPIPE's");
    if (row.size() != table_.columns) {
      row.refuse(fmt::format("{} has {}, but its heading has {}; columns are parted by blanks",
                             text, counted(row.size(), "column"), table_.columns));
    }
    row.refuse(text +
               " is not of a larger size than the row before it; if it starts another "
               "table, that needs its own heading");
  }

  bool read_row_of_table(const Row& row) {
    const std::int64_t bytes = row.whole_number(0, 0, largest_message);
    if (row[row.size() - 1] == "Fail") row.refuse("the benchmark's own validation has failed");
    if (table_.tool == Tool::osu_bw) {
      if (bytes == 0) return false;
      add(row, {Traffic::window, 1, bytes, 1, window_size * bytes / (row.positive(1) * 1e6)});
    } else {
      add_pingpong(row, row.positive(table_.tool == Tool::imb ? 2 : 1) * 1e-6);
    }
    return true;
  }

  bool begin_probe(const Row& row) {
    if (row.size() != 2 || row[1] != "1")
      row.refuse("this Tutti reads 'tutti-probe 1', not " + quote(row.text()));
    if (is_cut_short()) row.refuse("the probe before this one has no 'end'; it did not finish");
    table_ = {Tool::probe};
    hosts_.clear();
    return true;
  }

  bool read_probe_line(const Row& row) {
    const std::string_view key = row[0];
    const auto expect_words = [&](std::size_t count) {
      if (row.size() != count)
        row.refuse(fmt::format("{} must have {}", quote(row.text()), counted(count, "word")));
    };
    const auto name = std::ranges::find(traffic_names, key);
    if (name != traffic_names.end()) {
      expect_words(5);
      add(row, {static_cast<Traffic>(name - traffic_names.begin()),
                static_cast<int>(row.whole_number(1, 1, static_cast<double>(hosts_.size()) - 1)),
                row.whole_number(2, 0, largest_message),
                static_cast<int>(row.whole_number(3, 1, 1e6)), row.positive(4)});
    } else if (key == "host") {
      expect_words(2);
      if (hosts_.size() == most_probed_ranks)
        row.refuse(fmt::format("a probe may have at most {} ranks", most_probed_ranks));
      hosts_.emplace_back(row[1]);
    } else if (key == "eager_limit" || key == "queue" || key.ends_with("_bandwidth")) {
      expect_words(2);
      const std::string_view unit = key.ends_with("_bandwidth") ? "B/s" : "B";
      all_.figures.push_back(
          {std::string(key), fmt::format("{:.0f}{}", row.number(1, 0, 1e15), unit), row.place()});
    } else if (key == "start_skew") {
      expect_words(2);
      const double seconds = std::min(row.number(1, 0, 1e6), model::longest_model_time);
      all_.figures.push_back({std::string(key), fmt::format("{}s", seconds), row.place()});
    } else if (key == "end") {
      if (!all_.hosts.empty() && all_.hosts != hosts_)
        row.refuse("this probe ran on other hosts than the one before it");
      all_.hosts = hosts_;
      table_ = {};
    } else {
      return key.starts_with('#') || !row.has_digits();
    }
    return true;
  }

  Measurements& all_;
  Table table_;
  std::vector<std::string> hosts_;
};

// The lines that were left out, in stretches.
class LeftOut {
 public:
  void add(int line, std::string_view text) {
    if (stretches_.empty() || stretches_.back().last != line - 1)
      stretches_.push_back({line, line, text});
    stretches_.back().last = line;
  }

  std::string notes(const std::string& path) const {
    constexpr std::size_t most_notes = 20;
    std::string notes;
    for (std::size_t index = 0; index < std::min(stretches_.size(), most_notes); ++index) {
      const auto& [first, last, text] = stretches_[index];
      notes += fmt::format("tutti: {}:{}: left out {}{}\n", path, first, quote(text),
                           last > first ? " and the next " + counted(last - first, "line") : "");
    }
    if (stretches_.size() <= most_notes) return notes;
    return notes + fmt::format("tutti: {}: left out lines in {}\n", path,
                               counted(stretches_.size() - most_notes, "more place"));
  }

 private:
  struct Stretch {
    int first;
    int last;
    std::string_view text;  // of the first
  };

  std::vector<Stretch> stretches_;
};

}  // namespace

std::string read_measurements(const std::string& path, Measurements& all) {
  const std::string content = with_plain_blanks(read_file(path, "file of measurements"));
  const std::size_t before = all.experiments.size();
  MeasurementReader reader(all);
  LeftOut left_out;
  std::string_view rest = content;
  for (int line = 1; !rest.empty(); ++line) {
    const Row row(take_line(rest), fmt::format("{}:{}", path, line));
    if (!reader.read(row)) left_out.add(line, row.text());
  }

  if (reader.is_cut_short())
    throw InputError("{}: the probe's last line, 'end', is missing; it did not finish", path);
  if (all.experiments.size() == before) {
    throw InputError(
        "{}: there are no measurements here; give the UTF-8 output of the probe, osu_latency, "
        "osu_bw or IMB's PingPong, or NetPIPE's np.out, with blanks between the columns",
        path);
  }
  return left_out.notes(path);
}

}  // namespace tutti::tools

#include "tools/measure/measured_bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/loader/load.hpp"

namespace tutti::tools {
namespace {

constexpr const char* librarys_row = "library";

struct MeasuredCell {
  std::string_view algorithm;
  double predicted;
  double measured;

  // As docs/accuracy.md defines it.
  double error() const { return std::max(predicted / measured, measured / predicted) - 1; }
};

// Those that have both times, in the order of the rows.
std::vector<MeasuredCell> measured_cells(const MeasuredComparison& both, std::size_t size) {
  std::vector<MeasuredCell> cells;
  for (std::size_t row = 0; row < both.measured.rows.size(); ++row) {
    const std::optional<sim::Time>& predicted = both.predicted.rows[row].timings[size].time;
    const std::optional<sim::Time>& measured = both.measured.rows[row].timings[size].time;
    if (!predicted || !measured) continue;
    cells.push_back({both.measured.rows[row].algorithm,
                     sim::to_seconds(std::max<sim::Time>(*predicted, 1)),
                     sim::to_seconds(std::max<sim::Time>(*measured, 1))});
  }
  return cells;
}

}  // namespace

MeasuredComparison measure(const Comparison& predicted, const BenchOptions& options, Runner& runner,
                           RealJob& job) {
  BenchOptions imitation = options;
  imitation.algorithms = {"selector:" + job.selector()};
  imitation.with_bound = false;
  MeasuredComparison both{.predicted = predicted, .library = job.library()};
  both.predicted.rows.push_back(
      {librarys_row, compare_algorithms(imitation, runner).rows.front().timings});
  both.measured = both.predicted;

  std::vector<RealTrial> trials;
  std::vector<Timing*> places;
  for (Comparison::Row& row : both.measured.rows) {
    const bool is_library = &row == &both.measured.rows.back();
    for (std::size_t size = 0; size < predicted.sizes.size(); ++size) {
      row.timings[size].note.clear();
      if (!row.timings[size].time) continue;
      trials.push_back(
          {{coll::parse_collective(options.collective), is_library ? "" : row.algorithm,
            predicted.sizes[size], options.statistic == "mean"}});
      places.push_back(&row.timings[size]);
    }
  }
  const std::vector<Timing> timings = job.time(options.scenario, trials);
  for (std::size_t trial = 0; trial < trials.size(); ++trial)
    *places[trial] = timings[trial];
  both.notes = job.notes_on(loader::load(options.scenario)) + notes_on(both.measured);
  return both;
}

std::string to_table(const MeasuredComparison& both) {
  const Comparison& comparison = both.predicted;
  std::size_t width = 0;
  for (const Comparison::Row& row : comparison.rows)
    width = std::max(width, row.algorithm.size());

  std::string text = fmt::format(
      "{} of {}, predicted on {}\nand measured with {}, whose own collective is '{}'\n"
      "Microseconds, the quickest measured first; * marks the quickest predicted.\n",
      comparison.collective, counted(comparison.ranks, "rank"), comparison.platform, both.library,
      librarys_row);
  std::vector<double> errors;
  for (std::size_t size = 0; size < comparison.sizes.size(); ++size) {
    std::vector<MeasuredCell> cells = measured_cells(both, size);
    if (cells.empty()) continue;
    std::ranges::stable_sort(cells, {}, &MeasuredCell::measured);
    const double best = std::ranges::min(cells, {}, &MeasuredCell::predicted).predicted;
    text += fmt::format("\n{:{}} {:>14}   {:>14} {:>7}\n", show_bytes(comparison.sizes[size]),
                        width + 2, "predicted", "measured", "ratio");
    for (const MeasuredCell& cell : cells) {
      text += fmt::format("  {:{}} {:14.3f} {} {:14.3f} {:7.2f}\n", cell.algorithm, width,
                          cell.predicted * 1e6, cell.predicted == best ? '*' : ' ',
                          cell.measured * 1e6, cell.predicted / cell.measured);
      errors.push_back(cell.error());
    }
  }
  if (errors.empty()) return text;
  std::ranges::sort(errors);
  return text +
         fmt::format("\nThe median error of the predictions is {:.0f}%, and the worst {:.0f}%.\n",
                     100 * errors[errors.size() / 2], 100 * errors.back());
}

// The lines of a plain comparison, each with one more column.
std::string to_csv(const MeasuredComparison& both) {
  const std::string plain = to_csv(both.predicted);
  std::string_view lines = plain;
  std::string text = fmt::format("{},measured_seconds\n", take_line(lines));
  for (std::size_t row = 0; row < both.predicted.rows.size(); ++row) {
    for (std::size_t size = 0; size < both.predicted.sizes.size(); ++size) {
      if (!both.predicted.rows[row].timings[size].time) continue;
      const std::optional<sim::Time>& time = both.measured.rows[row].timings[size].time;
      text += fmt::format("{},{}\n", take_line(lines),
                          time ? fmt::format("{:.9f}", sim::to_seconds(*time)) : "");
    }
  }
  return text;
}

}  // namespace tutti::tools

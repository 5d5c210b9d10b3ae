#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/units.hpp"
#include "tools/bench.hpp"

namespace tutti::tools {
namespace {

sim::Time best_time(const Comparison& comparison, std::size_t size) {
  sim::Time best = sim::never;
  for (const Comparison::Row& row : comparison.rows)
    best = std::min(best, row.timings[size].time.value_or(sim::never));
  return best;
}

std::string table_cell(const Timing& timing, sim::Time best) {
  if (!timing.time) return "-  ";
  return fmt::format("{:.3f} {}", sim::to_seconds(*timing.time) * 1e6,
                     timing.time == best ? '*' : ' ');
}

std::string table_line(std::string_view name, std::size_t width,
                       const std::vector<std::string>& cells) {
  std::string line = fmt::format("{:{}}", name, width);
  for (const std::string& cell : cells)
    line += fmt::format(" {:>15}", cell);
  return line.erase(line.find_last_not_of(' ') + 1) + "\n";
}

// A name starts with a letter and holds no quote, but its parameters bring commas.
std::string csv_field(const std::string& algorithm) {
  return algorithm.find(',') == std::string::npos ? algorithm : '"' + algorithm + '"';
}

std::string bound_field(const Comparison& comparison, std::size_t size) {
  if (comparison.bounds.empty()) return "";
  const std::optional<sim::Time>& bound = comparison.bounds[size];
  return bound ? fmt::format(",{:.12f}", sim::to_seconds(*bound)) : ",";
}

}  // namespace

std::string to_table(const Comparison& comparison) {
  constexpr std::string_view bound_label = "(lower bound)";
  const bool has_bound =
      std::ranges::any_of(comparison.bounds, &std::optional<sim::Time>::has_value);
  std::size_t width = (has_bound ? bound_label : "algorithm").size();
  for (const Comparison::Row& row : comparison.rows)
    width = std::max(width, row.algorithm.size());

  std::string text =
      fmt::format("{} of {} on {}\nMicroseconds; * marks the fastest.\n\n", comparison.collective,
                  counted(comparison.ranks, "rank"), comparison.platform);
  std::vector<std::string> cells;
  for (const coll::Count bytes : comparison.sizes)
    cells.push_back(show_bytes(bytes) + "  ");
  text += table_line("algorithm", width, cells);

  for (const Comparison::Row& row : comparison.rows) {
    for (std::size_t size = 0; size < cells.size(); ++size)
      cells[size] = table_cell(row.timings[size], best_time(comparison, size));
    text += table_line(row.algorithm, width, cells);
  }
  if (!has_bound) return text;
  for (std::size_t size = 0; size < cells.size(); ++size)
    cells[size] = table_cell({comparison.bounds[size]}, sim::never);
  return text + table_line(bound_label, width, cells);
}

std::string to_news(const Comparison& comparison, std::size_t row) {
  std::string text = fmt::format("  {}:", comparison.rows[row].algorithm);
  for (std::size_t size = 0; size < comparison.sizes.size(); ++size) {
    const std::optional<sim::Time>& time = comparison.rows[row].timings[size].time;
    text += fmt::format("{} {} for {}", size > 0 ? "," : "", time ? show_time(*time) : "nothing",
                        show_bytes(comparison.sizes[size]));
  }
  return text + "\n";
}

std::string to_csv(const Comparison& comparison) {
  std::string text = "collective,algorithm,ranks,bytes,seconds";
  text += comparison.bounds.empty() ? "\n" : ",bound_seconds\n";
  for (const Comparison::Row& row : comparison.rows) {
    for (std::size_t size = 0; size < comparison.sizes.size(); ++size) {
      const std::optional<sim::Time>& time = row.timings[size].time;
      if (!time) continue;
      text += fmt::format("{},{},{},{},{:.12f}{}\n", comparison.collective,
                          csv_field(row.algorithm), comparison.ranks, comparison.sizes[size],
                          sim::to_seconds(*time), bound_field(comparison, size));
    }
  }
  return text;
}

std::string notes_on(const Comparison& comparison) {
  std::string text;
  for (const Comparison::Row& row : comparison.rows) {
    std::string_view previous;
    for (const Timing& timing : row.timings) {
      if (timing.note.empty() || timing.note == previous) continue;
      text += fmt::format("{}: {}\n", row.algorithm, timing.note);
      previous = timing.note;
    }
  }
  return text;
}

}  // namespace tutti::tools

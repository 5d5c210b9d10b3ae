#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"
#include "tools/sweep/outcome.hpp"

namespace tutti::tools {
namespace {

using Cells = std::vector<std::string>;

std::string figure(std::optional<double> value, std::string_view format, const char* missing) {
  return value ? fmt::format(fmt::runtime(format), *value) : missing;
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

// A spreadsheet would take some text for a formula, unless an apostrophe comes first.
std::string csv_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0 && !parse_number(text)) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text)
    quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string csv_line(Cells cells, const Cells& more) {
  cells.insert(cells.end(), more.begin(), more.end());
  std::string line;
  for (const std::string& cell : cells)
    line += csv_cell(cell) + ',';
  line.back() = '\n';
  return line;
}

// The first columns hold text, and the others figures.
std::string aligned(const std::vector<Cells>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Cells& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const Cells& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const char* const format = column < text_columns ? "{:<{}}" : "{:>{}}";
      text += fmt::format(fmt::runtime(format), on_one_line(row[column]), widths[column]);
      text += column + 1 < row.size() ? "  " : "\n";
    }
  }
  return text;
}

nlohmann::ordered_json or_null(std::optional<double> value) {
  return value ? nlohmann::ordered_json(*value) : nullptr;
}

}  // namespace

std::string name_of(const SweepOutcome& outcome, const SweepOutcome::Series& series,
                    const SweepOutcome::Run& run) {
  std::string name = fmt::format("n={}", run.ranks);
  for (std::size_t axis = 0; axis < outcome.axes.size(); ++axis)
    name += fmt::format(",{}={}", outcome.axes[axis], series.values[axis]);
  return on_one_line(name);
}

std::string to_table(const SweepOutcome& outcome) {
  std::vector<Cells> rows;
  const auto add_row = [&](Cells row, const Cells& figures) {
    row.insert(row.end(), figures.begin(), figures.end());
    // There is no gain to show without another series.
    if (outcome.series.size() == 1) row.pop_back();
    rows.push_back(std::move(row));
  };
  add_row(outcome.axes, {"ranks", "time", "speed-up", "efficiency", "gain"});
  for (const SweepOutcome::Series& series : outcome.series) {
    for (const SweepOutcome::Run& run : series.runs) {
      const std::string time = run.seconds ? show_time(sim::from_seconds(*run.seconds)) : "failed";
      const std::string percent =
          run.efficiency ? fmt::format("{:.1f}%", 100 * *run.efficiency) : "-";
      add_row(series.values, {std::to_string(run.ranks), time, figure(run.speedup, "{:.2f}", "-"),
                              percent, figure(run.gain, "{:.2f}", "-")});
    }
  }
  return aligned(rows, outcome.axes.size());
}

std::string to_csv(const SweepOutcome& outcome) {
  std::string text = csv_line(outcome.axes, {"ranks", "seconds", "speedup", "efficiency", "gain",
                                             "messages", "bytes", "failure"});
  for (const SweepOutcome::Series& series : outcome.series) {
    for (const SweepOutcome::Run& run : series.runs) {
      const auto count = [&](std::uint64_t n) { return run.seconds ? std::to_string(n) : ""; };
      text += csv_line(
          series.values,
          {std::to_string(run.ranks), figure(run.seconds, "{:.12f}", ""),
           figure(run.speedup, "{:.6g}", ""), figure(run.efficiency, "{:.6g}", ""),
           figure(run.gain, "{:.6g}", ""), count(run.messages), count(run.bytes), run.failure});
    }
  }
  return text;
}

std::string to_json(const SweepOutcome& outcome) {
  using Json = nlohmann::ordered_json;
  constexpr int schema = 1;
  Json points = Json::array();
  for (const SweepOutcome::Series& series : outcome.series) {
    Json values = Json::object();
    for (std::size_t axis = 0; axis < outcome.axes.size(); ++axis)
      values[outcome.axes[axis]] = series.values[axis];
    for (const SweepOutcome::Run& run : series.runs) {
      points.push_back({{"values", values},
                        {"ranks", run.ranks},
                        {"seconds", or_null(run.seconds)},
                        {"speedup", or_null(run.speedup)},
                        {"efficiency", or_null(run.efficiency)},
                        {"gain", or_null(run.gain)},
                        {"messages", run.messages},
                        {"bytes", run.bytes},
                        {"failure", run.failure},
                        {"output", run.output}});
    }
  }
  const Json json{{"schema", schema}, {"command", outcome.command}, {"points", points}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string failures_of(const SweepOutcome& outcome) {
  std::string text;
  for (const SweepOutcome::Series& series : outcome.series) {
    for (const SweepOutcome::Run& run : series.runs) {
      if (run.failure.empty()) continue;
      const std::string hint = run.output.empty() ? "" : fmt::format("; see {}/stderr", run.output);
      text += fmt::format("tutti: {} failed: {}{}\n", name_of(outcome, series, run),
                          on_one_line(run.failure), hint);
    }
  }
  return text;
}

}  // namespace tutti::tools

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"
#include "observe/summary.hpp"
#include "tools/sweep/metric.hpp"
#include "tools/sweep/outcome.hpp"

namespace tutti::tools {
namespace {

using Cells = std::vector<std::string>;
using Run = SweepOutcome::Run;

struct Column {
  std::string title;
  std::function<std::string(const Run&)> cell;
};

constexpr std::pair<const char*, double observe::Split::*> parts_of_time[] = {
    {"computing", &observe::Split::computing},
    {"transferring", &observe::Split::transferring},
    {"waiting", &observe::Split::waiting}};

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

std::string csv_line(const Cells& cells) {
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

nlohmann::ordered_json metric_as_json(const Run& run) {
  if (!run.metric) return nullptr;
  const std::optional<double> number = number_in(*run.metric);
  return number ? or_null(number) : nlohmann::ordered_json(*run.metric);
}

std::optional<double> share_of(const Run& run, double observe::Split::*part) {
  return run.shares ? std::optional(*run.shares.*part) : std::nullopt;
}

const char* source_of(const Run& run) {
  if (run.output.empty()) return "";
  return run.is_replay ? "replay" : "run";
}

std::string percent(std::optional<double> share, int decimals) {
  return share ? fmt::format("{:.{}f}%", 100 * *share, decimals) : "-";
}

bool has_joules(const SweepOutcome& outcome) {
  return std::ranges::any_of(outcome.series, [](const SweepOutcome::Series& series) {
    return std::ranges::any_of(series.runs, [](const Run& run) { return run.joules.has_value(); });
  });
}

std::string time_cell(const Run& run) {
  if (!run.seconds) return "failed";
  return show_time(sim::from_seconds(*run.seconds), observe::known_digits(run.is_exact));
}

std::string speedup_cell(const Run& run) {
  if (!run.speedup || run.is_exact || *run.speedup < 10) return figure(run.speedup, "{:.2f}", "-");
  return figure(run.speedup, *run.speedup < 100 ? "{:.1f}" : "{:.0f}", "-");
}

std::string energy_cell(const Run& run) {
  return run.joules ? show_energy(*run.joules, observe::known_digits(run.is_exact)) : "-";
}

std::vector<Column> table_columns(const SweepOutcome& outcome) {
  std::vector<Column> columns{
      {"time", time_cell},
      {"speed-up", speedup_cell},
      {"efficiency", [](const Run& run) { return percent(run.efficiency, run.is_exact ? 1 : 0); }}};
  if (outcome.series.size() > 1)
    columns.push_back({"gain", [](const Run& run) { return figure(run.gain, "{:.2f}", "-"); }});
  for (const auto& [title, part] : parts_of_time) {
    columns.push_back(
        {title, [part = part](const Run& run) { return percent(share_of(run, part), 0); }});
  }
  if (has_joules(outcome)) columns.push_back({"energy", energy_cell});
  if (outcome.has_metric)
    columns.push_back({"metric", [](const Run& run) { return run.metric.value_or("-"); }});
  return columns;
}

// Seconds keep all their digits, since points with the same computation differ by exact amounts.
std::vector<Column> csv_columns(const SweepOutcome& outcome) {
  const auto real = [](std::optional<double> Run::*member, const char* format) {
    return [=](const Run& run) { return figure(run.*member, format, ""); };
  };
  const auto count = [](std::uint64_t Run::*member) {
    return [=](const Run& run) { return run.seconds ? std::to_string(run.*member) : ""; };
  };
  std::vector<Column> columns{{"seconds", real(&Run::seconds, "{:.12f}")},
                              {"speedup", real(&Run::speedup, "{:.6g}")},
                              {"efficiency", real(&Run::efficiency, "{:.6g}")},
                              {"gain", real(&Run::gain, "{:.6g}")},
                              {"messages", count(&Run::messages)},
                              {"bytes", count(&Run::bytes)},
                              {"failure", &Run::failure}};
  for (const auto& [title, part] : parts_of_time) {
    columns.push_back({title, [part = part](const Run& run) {
                         return figure(share_of(run, part), "{:.4f}", "");
                       }});
  }
  columns.push_back({"source", source_of});
  if (has_joules(outcome)) columns.push_back({"joules", real(&Run::joules, "{:.9g}")});
  if (outcome.has_metric)
    columns.push_back({"metric", [](const Run& run) { return run.metric.value_or(""); }});
  return columns;
}

// The first has the titles.
std::vector<Cells> rows_of(const SweepOutcome& outcome, const std::vector<Column>& columns) {
  std::vector<Cells> rows{outcome.axes};
  rows.back().emplace_back("ranks");
  for (const Column& column : columns)
    rows.back().push_back(column.title);
  for (const SweepOutcome::Series& series : outcome.series) {
    for (const Run& run : series.runs) {
      Cells& row = rows.emplace_back(series.values);
      row.push_back(std::to_string(run.ranks));
      for (const Column& column : columns)
        row.push_back(column.cell(run));
    }
  }
  return rows;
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
  return aligned(rows_of(outcome, table_columns(outcome)), outcome.axes.size());
}

std::string to_csv(const SweepOutcome& outcome) {
  std::string text;
  for (const Cells& row : rows_of(outcome, csv_columns(outcome)))
    text += csv_line(row);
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
    for (const Run& run : series.runs) {
      points.push_back({{"values", values},
                        {"ranks", run.ranks},
                        {"seconds", or_null(run.seconds)},
                        {"speedup", or_null(run.speedup)},
                        {"efficiency", or_null(run.efficiency)},
                        {"gain", or_null(run.gain)},
                        {"messages", run.messages},
                        {"bytes", run.bytes},
                        {"failure", run.failure},
                        {"output", run.output},
                        {"computing", or_null(share_of(run, &observe::Split::computing))},
                        {"transferring", or_null(share_of(run, &observe::Split::transferring))},
                        {"waiting", or_null(share_of(run, &observe::Split::waiting))},
                        {"source", source_of(run)},
                        {"exact", run.is_exact},
                        {"joules", or_null(run.joules)},
                        {"metric", metric_as_json(run)}});
    }
  }
  const Json json{{"schema", schema},        {"command", outcome.command},
                  {"weak", outcome.is_weak}, {"region", outcome.region},
                  {"points", points},        {"notes", outcome.notes}};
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

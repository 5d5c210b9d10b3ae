#include "tools/calibrate/report.hpp"

#include <algorithm>
#include <map>

namespace tutti::calibrate {
namespace {

std::string figure_table(const Fit& fit, Evidence evidence, std::string_view title) {
  std::string rows;
  for (const FittedFigure& figure : fit.figures) {
    const Knob& knob = figure.knob;
    if (figure.evidence != evidence || (!figure.uncertainty && figure.value == knob.usual))
      continue;
    rows += fmt::format("  {:<36}{:>14}{:>14}", knob.name, knob.text(knob.usual),
                        knob.text(figure.value));
    rows += figure.uncertainty ? fmt::format("{:>9.0f}%\n", 100 * (*figure.uncertainty - 1)) : "\n";
  }
  if (evidence == Evidence::strong && !fit.selector.empty())
    rows += fmt::format("  {:<36}{:>28}\n", "model.selector", fit.selector);
  if (rows.empty()) return rows;
  return fmt::format("{:<38}{:>14}{:>14}{:>10}\n{}", title, "before", "fitted", "within", rows);
}

std::string untouched_figures(const Fit& fit) {
  constexpr std::size_t width = 76;
  std::string text;
  std::size_t column = width;
  for (const FittedFigure& figure : fit.figures) {
    if (figure.uncertainty || figure.value != figure.knob.usual) continue;
    const std::string& name = figure.knob.name;
    if (column + name.size() >= width) {
      text += "\n ";
      column = 1;
    }
    text += " " + name;
    column += 1 + name.size();
  }
  return text.empty() ? text
                      : "Left as they were: nothing measured speaks against them" + text + "\n";
}

std::string measured_figures(const Changes& measured) {
  std::string text;
  for (const machine::Setting& figure : measured)
    text += fmt::format("  {:<36}{:>28}\n", figure.key, figure.value);
  return text.empty() ? text : "Measured directly\n" + text;
}

std::string error_row(std::string_view title, const std::vector<FittedCase>& cases) {
  std::vector<double> before;
  std::vector<double> after;
  for (const FittedCase& each : cases) {
    before.push_back(100 * error_of(each.ratio_before));
    after.push_back(100 * error_of(each.ratio));
  }
  return fmt::format("  {:<54}{:>6}{:>8.0f}%{:>8.1f}%{:>8.0f}%\n", title, cases.size(),
                     median_of(before), median_of(after), std::ranges::max(after));
}

std::string error_table(const Fit& fit) {
  std::map<const Series*, std::vector<FittedCase>> groups;
  for (const FittedCase& each : fit.cases)
    groups[each.measured.series].push_back(each);
  std::string table =
      fmt::format("{:<56}{:>6}{:>9}{:>9}{:>9}\n", "Errors", "sizes", "before", "median", "worst");
  for (const auto& [series, cases] : groups)
    table += error_row(series->experiment.title(), cases);
  return table + error_row("all", fit.cases);
}

// A spreadsheet must not take it for a formula.
std::string csv_text(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
  if (!is_formula && text.find_first_of(",\"\r\n") == text.npos) return std::string(text);
  std::string quoted = is_formula ? "\"'" : "\"";
  for (const char letter : text)
    quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string report_of(const Fit& fit, const Changes& measured) {
  return measured_figures(measured) +
         figure_table(fit, Evidence::strong, "Fixed by the measurements") +
         figure_table(fit, Evidence::weak, "Not fixed: others could do the same") +
         untouched_figures(fit) + error_table(fit);
}

std::string to_csv(const std::vector<Case>& cases, const std::vector<Prediction>& predictions) {
  std::string text = "file,what,algorithm,nodes,ranks,bytes,measured,predicted,messages\n";
  for (std::size_t at = 0; at < cases.size(); ++at) {
    const Experiment& experiment = cases[at].experiment();
    const std::optional<double>& seconds = predictions[at].seconds;
    text += fmt::format("{},{},{},{},{},{},{:.6g},{},{}\n", csv_text(cases[at].series->file),
                        experiment.name(), csv_text(experiment.algorithm), experiment.job.nodes(),
                        experiment.job.ranks, cases[at].sample.bytes, cases[at].sample.seconds,
                        seconds ? fmt::format("{:.6g}", *seconds) : "", predictions[at].messages);
  }
  return text;
}

}  // namespace tutti::calibrate

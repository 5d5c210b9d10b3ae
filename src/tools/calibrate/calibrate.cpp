#include "tools/calibrate/calibrate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/embedded_file.hpp"
#include "base/text.hpp"
#include "tools/calibrate/core_speed.hpp"
#include "tools/calibrate/levels.hpp"
#include "tools/calibrate/objections.hpp"
#include "tools/calibrate/report.hpp"

namespace tutti::calibrate {

std::span<const EmbeddedFile> probe_files();

namespace {

Measurements read_all(const Inputs& inputs, std::string& notes) {
  Measurements measurements;
  for (const Source& source : inputs.sources)
    notes += read_measurements(source, measurements);
  return measurements;
}

// A file that no physical figures explain is of another machine, or has its times in other units.
std::string doubts_about(const Fit& fit) {
  constexpr double doubtful_error = 1.5;
  constexpr double impossible_error = 9;
  std::map<std::string, std::vector<double>> errors;  // by file
  std::vector<double> all;
  for (const FittedCase& each : fit.cases)
    all.push_back(errors[each.measured.series->file].emplace_back(error_of(each.ratio)));
  std::string notes;
  for (const auto& [file, own] : errors) {
    if (median_of(own) < doubtful_error) continue;
    const std::string doubt = fmt::format(
        "{}: even the best figures miss its times by a factor of {:.3g}; check its units, where "
        "its ranks ran, and the platform",
        file, 1 + median_of(own));
    if (median_of(all) > impossible_error) throw InputError("{}", doubt);
    notes += "tutti: warning: " + doubt + "\n";
  }
  return notes;
}

struct Verdict {
  std::optional<double> error;
  std::string text;
};

// A fit says nothing about traffic that it has not seen, and a few nodes do not show how a network
// behaves when it is loaded.
Verdict verdict_on(const Fit& fit, const Skeleton& skeleton) {
  constexpr int telling_nodes = 8;
  constexpr double error_beyond_few_nodes = 0.3;  // see docs/calibrating.md
  int nodes = 1;
  for (const FittedCase& each : fit.cases) {
    const Experiment& experiment = each.measured.experiment();
    if (!is_of_one_pair(experiment.pattern) && experiment.job.ranks > 2)
      nodes = std::max(nodes, experiment.job.nodes());
  }
  const double own = fit.held_out_error;
  const std::string check = fmt::format(
      "Measurements that were held out of the fit are missed by {:.0f}% in the median.\n",
      100 * own);
  if (nodes >= telling_nodes) return {own, check};
  if (nodes > 1) {
    const double error = std::max(own, error_beyond_few_nodes);
    return {error, fmt::format("{}They are of at most {} nodes; on many more, expect {:.0f}%.\n",
                               check, nodes, 100 * error)};
  }
  const bool is_worse = own > skeleton.model().expected_error.value_or(INFINITY);
  return {is_worse ? std::optional(own) : std::nullopt,
          check + "None has more than two ranks across nodes, so expect a larger error there.\n"};
}

}  // namespace

std::string probe_source() {
  std::string text(find_file(probe_files(), "probe")->text);
  for (const EmbeddedFile& part : probe_files()) {
    const std::string line = fmt::format("#include \"{}.h\"\n", part.name);
    if (const std::size_t at = text.find(line); at != text.npos)
      text.replace(at, line.size(), part.text);
  }
  return text;
}

Outcome fit_platform(const Inputs& inputs) {
  Outcome outcome;
  Measurements measurements = read_all(inputs, outcome.notes);
  Skeleton skeleton(inputs.skeleton, machine::parse_changes(inputs.set));
  outcome.notes += remove_impossible_files(skeleton, measurements);
  if (measurements.mix_seconds)
    measurements.figures.push_back(core_speed(*measurements.mix_seconds));
  skeleton.adopt(measurements);
  assign_levels(skeleton.inside(), measurements);
  measurements.merge_repeats();

  Fit fitted = fit(skeleton, measurements);
  outcome.notes += fitted.notes + doubts_about(fitted);
  const Verdict verdict = verdict_on(fitted, skeleton);
  if (verdict.error)
    fitted.changes.push_back({"model.expected_error",
                              fmt::format("{:.0f}%", std::max(1.0, 100 * *verdict.error)),
                              "the fit"});
  outcome.platform = skeleton.text(fitted.changes);
  outcome.report = report_of(fitted, skeleton.measured()) + verdict.text;
  return outcome;
}

Outcome check_platform(const Inputs& inputs) {
  Outcome outcome;
  Measurements measurements = read_all(inputs, outcome.notes);
  const Skeleton skeleton(inputs.skeleton, machine::parse_changes(inputs.set));
  assign_levels(skeleton.inside(), measurements);
  const Rehearsal::Request request{{}, cases_of(measurements)};
  const auto predictions =
      Rehearsal(skeleton).predict({&request, 1}, std::numeric_limits<std::uint64_t>::max());
  outcome.report = to_csv(request.cases, predictions.front());
  return outcome;
}

}  // namespace tutti::calibrate

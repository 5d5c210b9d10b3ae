#include "tools/calibrate/calibrate.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/embedded_file.hpp"
#include "base/units.hpp"
#include "frontends/loader/load.hpp"
#include "frontends/smpi/xml/as_toml.hpp"
#include "frontends/toml/machine_file.hpp"
#include "tools/calibrate/fit.hpp"

namespace tutti::tools {

std::span<const EmbeddedFile> probe_files();

namespace {

std::string error_row(std::string_view title, std::vector<double> errors) {
  std::ranges::sort(errors);
  return fmt::format("  {:<24}{:>6}{:>9.1f}%{:>9.1f}%\n", title, errors.size(),
                     100 * errors[errors.size() / 2], 100 * errors.back());
}

std::string error_table(const std::vector<Experiment>& experiments,
                        const std::vector<double>& ratios) {
  std::map<std::pair<int, Traffic>, std::vector<double>> groups;
  std::vector<double> all;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    all.push_back(std::abs(ratios[i] - 1));
    groups[{experiments[i].distance, experiments[i].traffic}].push_back(all.back());
  }
  std::string table =
      fmt::format("{:<26}{:>6}{:>10}{:>10}\n", "Errors", "sizes", "median", "worst");
  for (const auto& [key, errors] : groups) {
    const std::string_view name = traffic_names[static_cast<std::size_t>(key.second)];
    table += error_row(fmt::format("{} at distance {}", name, key.first), errors);
  }
  return table + error_row("all", all);
}

std::string link_table(const Guess& guess) {
  std::string table = "Links\n";
  for (const auto& [nominal, factor] : guess.bandwidth_factors) {
    table += fmt::format("  those of {} carry {}\n", format_bandwidth(nominal),
                         format_bandwidth(nominal * factor));
  }
  return table + fmt::format("  latencies are {:.3g} times the skeleton's\n", guess.latency_factor);
}

std::vector<machine::Setting> model_of(const std::string& skeleton) {
  if (!machine::is_machine_file(skeleton)) return {};
  return machine::MachineFile(skeleton, {}).model();
}

}  // namespace

std::string_view probe_source() {
  return probe_files().front().text;
}

Calibration calibrate(const std::vector<std::string>& measurement_files,
                      const std::string& skeleton) {
  Calibration result;
  Measurements measurements;
  for (const std::string& path : measurement_files)
    result.notes += read_measurements(path, measurements);

  const int ranks = std::max(2, static_cast<int>(measurements.hosts.size()));
  const scenario::Scenario site =
      loader::load_without_ranks({.ranks = ranks, .platform = skeleton, .ranks_per_host = 1});
  machine::as_toml(skeleton);  // if it refuses, it had better do so before the search
  const Rehearsal rehearsal(*site.machine, measurements);
  const Guess guess = fit(rehearsal, measurements, model_of(skeleton));

  result.platform = machine::as_toml(
      skeleton, [&](double& bandwidth, double& latency) { guess.adjust(bandwidth, latency); });
  result.platform += "\n[model]\n";
  result.report = link_table(guess) + "Model\n";
  for (const auto& [key, value] : describe(guess.model)) {
    result.platform += fmt::format("{} = \"{}\"\n", key, value);
    result.report += fmt::format("  {:<24}{}\n", key, value);
  }
  result.report += error_table(measurements.experiments, rehearsal.ratios(guess));
  return result;
}

}  // namespace tutti::tools

#include "tools/calibrate/fit/knobs.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/units.hpp"
#include "machine/figures.hpp"

namespace tutti::calibrate {
namespace {

constexpr const char* place_of_guess = "the fit";

// Further digits would only pretend to be known.
double rounded(double value) {
  return std::stod(fmt::format("{:.4g}", value));
}

struct LinkFigure {
  std::string key;
  double value;
};

// Those of [network] and of each [link.NAME].
std::vector<LinkFigure> link_figures(const Skeleton& skeleton, std::string_view ending,
                                     double (*parse)(std::string_view)) {
  const machine::Entry root(skeleton.keys());
  std::vector<machine::Entry> tables = root.table("link").tables();
  tables.push_back(root.table("network"));
  std::vector<LinkFigure> figures;
  for (const machine::Entry& table : tables) {
    const std::string path = table.path() == "network" ? "network." : "link." + table.key() + ".";
    for (const machine::Entry& entry : table.children()) {
      const bool fits =
          entry.key().ends_with(ending) || (ending == "bandwidth" && entry.key() == "limiter");
      if (fits && !skeleton.is_set_by_user(path + entry.key()) && entry.parse(parse) > 0)
        figures.push_back({path + entry.key(), entry.parse(parse)});
    }
  }
  return figures;
}

// Its value is that of the largest figure, and the others keep their proportion to it.
Knob link_knob(std::string name, const std::vector<LinkFigure>& figures,
               std::string (*format)(double), std::string (*exact)(double)) {
  const double largest = std::ranges::max(figures, {}, &LinkFigure::value).value;
  return {.name = std::move(name),
          .usual = largest,
          .text = [format](double value) { return format(rounded(value)); },
          .write =
              [=](double value, Changes& changes) {
                if (value == largest) return;
                for (const LinkFigure& figure : figures)
                  changes.push_back(
                      {figure.key, exact(rounded(figure.value * value / largest)), place_of_guess});
              }};
}

// Links that the skeleton gives one bandwidth are of one kind.
void add_bandwidths(const Skeleton& skeleton, std::vector<Knob>& knobs) {
  constexpr std::size_t most_kinds = 8;
  constexpr double fastest_link = 200e9;
  const std::vector<LinkFigure> all = link_figures(skeleton, "bandwidth", machine::to_bandwidth);
  std::map<double, std::vector<LinkFigure>> kinds;
  for (const LinkFigure& figure : all)
    kinds[figure.value].push_back(figure);
  if (kinds.size() > most_kinds) kinds = {{kinds.rbegin()->first, all}};

  for (const auto& [bandwidth, figures] : kinds) {
    const std::string name = figures.front().key + (figures.size() > 1 ? ", ..." : "");
    Knob& knob =
        knobs.emplace_back(link_knob(name, figures, format_bandwidth, machine::bandwidth_text));
    knob.least = std::min(bandwidth, 1e5);
    knob.most = skeleton.is_data_sheet() ? bandwidth : std::max(bandwidth, fastest_link);
    knob.spread = skeleton.is_data_sheet() ? 1.2 : 3;
  }
}

void add_latency(const Skeleton& skeleton, const std::vector<LinkFigure>& all,
                 std::vector<Knob>& knobs) {
  if (all.empty()) return;
  const std::string name =
      std::ranges::max(all, {}, &LinkFigure::value).key + (all.size() > 1 ? ", ..." : "");
  Knob& knob = knobs.emplace_back(link_knob(name, all, format_latency, machine::latency_text));
  knob.least = std::min(knob.usual, 20e-9);
  knob.most = std::max(knob.usual, 1.0);
  knob.spread = skeleton.is_data_sheet() ? 1.6 : 3;
}

// Nodes on one switch say nothing of the cables between switches.
void add_latencies(const Skeleton& skeleton, std::vector<Knob>& knobs) {
  std::vector<LinkFigure> near, far;
  for (const LinkFigure& figure : link_figures(skeleton, "latency", machine::to_latency))
    (figure.key == "network.switch_latency" ? far : near).push_back(figure);
  add_latency(skeleton, near, knobs);
  add_latency(skeleton, far, knobs);
}

Knob parameter_knob(const model::Parameter& parameter, double usual) {
  // A size at which the behaviour changes is named a limit.
  const bool is_whole =
      parameter.unit == model::Unit::bytes || parameter.unit == model::Unit::whole;
  const std::string key = fmt::format("model.{}", parameter.name);
  const auto text = [&parameter, is_whole](double value) {
    model::NativeModel model{.gpu = "any"};
    model.*parameter.value = is_whole ? value : rounded(value);
    return describe(model)[&parameter - model::parameters().data()].second;
  };
  return {.name = key,
          .usual = usual,
          .least = usual > 0 ? std::min(usual, parameter.least) : parameter.least,
          .most = std::max(usual, parameter.most),
          .spread = parameter.spread,
          .has_steps = parameter.unit == model::Unit::whole ||
                       (is_whole && parameter.name.ends_with("_limit")),
          .text = text,
          .write = [=](double value, Changes& changes) {
            if (value != usual) changes.push_back({key, text(value), place_of_guess});
          }};
}

// GPUs share only the NICs and the wires with hosts.
bool bears_on(const model::Parameter& parameter, const Measurements& measurements) {
  if (parameter.name == "wire_overhead" || parameter.name == "nic_latency") return true;
  return std::ranges::any_of(measurements.series, [&](const Series& series) {
    return series.experiment.job.on_gpus == parameter.is_for_gpus();
  });
}

}  // namespace

std::vector<Knob> knobs_of(const Skeleton& skeleton, const Measurements& measurements) {
  std::vector<Knob> knobs;
  add_bandwidths(skeleton, knobs);
  add_latencies(skeleton, knobs);
  const model::NativeModel usual = skeleton.model();
  for (const model::Parameter& parameter : model::parameters()) {
    if (parameter.spread == 0 || !bears_on(parameter, measurements)) continue;
    const Knob knob = parameter_knob(parameter, usual.*parameter.value);
    // The probe finds a size exactly. A core's rate depends on how it is measured.
    const bool is_known = parameter.unit == model::Unit::bytes && skeleton.is_measured(knob.name);
    if (parameter.name == "rails" && skeleton.inside().nics == 1) continue;
    if (!is_known && !skeleton.is_set_by_user(knob.name)) knobs.push_back(knob);
  }

  // Left alone, the limit inside a node would follow the other.
  const auto eager = std::ranges::find(knobs, "model.eager_limit", &Knob::name);
  if (eager == knobs.end() || skeleton.is_set_by_user("model.local_eager_limit")) return knobs;
  eager->write = [own = eager->write, usual](double value, Changes& changes) {
    own(value, changes);
    if (value == usual.eager_limit) return;
    changes.insert(changes.begin(),
                   {"model.local_eager_limit", fmt::format("{:.0f}B", usual.local_eager_limit),
                    place_of_guess});
  };
  return knobs;
}

Changes changes_of(const std::vector<Knob>& knobs, const Guess& guess) {
  Changes changes;
  for (std::size_t at = 0; at < knobs.size(); ++at)
    knobs[at].write(guess.values[at], changes);
  if (!guess.selector.empty())
    changes.push_back({"model.selector", guess.selector, place_of_guess});
  return changes;
}

}  // namespace tutti::calibrate

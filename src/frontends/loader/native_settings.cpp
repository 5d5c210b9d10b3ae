#include "frontends/loader/native_settings.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/selectors/selector.hpp"
#include "frontends/toml/sources.hpp"
#include "machine/figures.hpp"
#include "machine/parse_setting.hpp"

namespace tutti::loader {
namespace {

using model::Unit;

double parse_in(Unit unit, std::string_view text) {
  if (unit == Unit::bytes) return static_cast<double>(parse_bytes(text));
  if (unit == Unit::rate) return machine::to_bandwidth(text);
  if (unit == Unit::limit) return text == "none" ? 0 : machine::to_bandwidth(text);
  if (unit == Unit::factor) return parse_between(text, 0, 1e3);
  if (unit == Unit::fraction) return machine::to_share(text);
  if (unit == Unit::whole) return std::floor(parse_between(text, 0, 1e15));
  if (unit == Unit::time) {
    const double seconds = machine::to_latency(text);
    if (seconds <= model::longest_model_time) return seconds;
    throw InputError("it must be at most {}s", model::longest_model_time);
  }
  const std::vector<std::string> words = unit == Unit::flag
                                             ? std::vector<std::string>{"false", "true"}
                                             : std::vector<std::string>{"calls", "background"};
  if (text != words[0] && text != words[1]) throw InputError("{}", offer_choices(text, words));
  return text == words[1] ? 1 : 0;
}

const model::Parameter& parameter_named(const machine::Setting& setting) {
  std::vector<std::string> names = {"library", "selector", "expected_error"};
  for (const model::Parameter& parameter : model::parameters()) {
    if (parameter.name == setting.key) return parameter;
    names.emplace_back(parameter.name);
  }
  throw InputError("{}: the model has no '{}'; {}", setting.place, setting.key,
                   offer_choices(setting.key, names));
}

std::string selector_named(std::string_view text) {
  std::vector<std::string> names;
  for (const EmbeddedFile& rules : coll::built_in_rules()) {
    if (rules.name == text) return std::string(text);
    names.emplace_back(rules.name);
  }
  throw InputError("{}", offer_choices(text, names));
}

// An error may be above 100%.
double to_error(std::string_view text) {
  return parse_between(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)), 0, 1e6) /
         (text.ends_with('%') ? 100 : 1);
}

void apply_keys(std::span<const machine::Setting> settings, model::NativeModel& model) {
  for (const machine::Setting& setting : settings) {
    if (setting.key == "library") {
      model.library = setting.value;
    } else if (setting.key == "selector") {
      model.selector = parse_setting(setting, selector_named);
    } else if (setting.key == "expected_error") {
      model.expected_error = parse_setting(setting, to_error);
    } else {
      const model::Parameter& parameter = parameter_named(setting);
      model.*parameter.value = parse_setting(
          setting, [&](std::string_view text) { return parse_in(parameter.unit, text); });
    }
  }
}

void apply_library(const machine::Setting& name, model::NativeModel& model) {
  const machine::Value file = machine::read_source(machine::libraries(), name);
  for (const machine::Entry& selector : machine::Entry(file)["selectors"].items())
    model.selectors.push_back(selector.text());
  model.selector = model.selectors.front();
  apply_keys(machine::model_of(file), model);
}

}  // namespace

model::NativeModel read_native_model(std::span<const machine::Setting> settings,
                                     const machine::MachineFile* file) {
  const auto given = [&](std::string_view key) {
    const machine::Setting* last = nullptr;
    for (const machine::Setting& setting : settings) {
      if (setting.key == key) last = &setting;
    }
    return last;
  };
  model::NativeModel model;
  if (const machine::Setting* library = given("library")) apply_library(*library, model);
  if (file != nullptr) {
    model.technology = file->technology();
    model.gpu = file->gpu_model();
    apply_keys(file->model_of_gpus(), model);
    apply_keys(file->model_of_technology(), model);
  }
  apply_keys(settings, model);
  if (given("eager_limit") && !given("local_eager_limit"))
    model.local_eager_limit = model.eager_limit;
  model.is_calibrated = given("expected_error") != nullptr;
  return model;
}

}  // namespace tutti::loader

#include "frontends/loader/native_settings.hpp"

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "machine/figures.hpp"
#include "machine/parse_setting.hpp"

namespace tutti::loader {
namespace {

using model::Unit;

double parse_in(Unit unit, std::string_view text) {
  if (unit == Unit::bytes) return static_cast<double>(parse_bytes(text));
  if (unit == Unit::rate) return machine::to_bandwidth(text);
  if (unit == Unit::fraction) return machine::to_share(text);
  if (unit == Unit::whole) return std::floor(parse_between(text, 0, 1e15));
  if (unit == Unit::time) {
    const double seconds = machine::to_latency(text);
    if (seconds <= model::longest_model_time) return seconds;
    throw InputError("it must be at most {}s", model::longest_model_time);
  }
  if (text != "calls" && text != "background")
    throw InputError("{}", offer_choices(text, {"calls", "background"}));
  return text == "background" ? 1 : 0;
}

const model::Parameter& parameter_named(const machine::Setting& setting) {
  std::vector<std::string> names;
  for (const model::Parameter& parameter : model::parameters()) {
    if (parameter.name == setting.key) return parameter;
    names.emplace_back(parameter.name);
  }
  throw InputError("{}: the model has no '{}'; {}", setting.place, setting.key,
                   offer_choices(setting.key, names));
}

}  // namespace

model::NativeModel read_native_model(std::span<const machine::Setting> settings) {
  model::NativeModel model;
  for (const machine::Setting& setting : settings) {
    const model::Parameter& parameter = parameter_named(setting);
    model.*parameter.value = parse_setting(
        setting, [&](std::string_view text) { return parse_in(parameter.unit, text); });
  }
  return model;
}

}  // namespace tutti::loader

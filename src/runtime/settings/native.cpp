#include "runtime/settings/native.hpp"

#include <algorithm>
#include <cmath>

#include "coll/registry/text.hpp"
#include "platform/quantity.hpp"
#include "platform/toml/figures.hpp"
#include "runtime/settings/given.hpp"
#include "runtime/settings/values.hpp"

namespace tutti::runtime {
namespace {

struct NativeUnit {
  double (*parse)(std::string_view text);
  std::string (*format)(double value);
};

double parse_native_time(std::string_view text) {
  const double seconds = platform::toml::to_latency(text);
  if (seconds > longest_model_time) throw InputError("it must be at most {}s", longest_model_time);
  return seconds;
}

constexpr NativeUnit time_unit{parse_native_time, platform::format_latency};
constexpr NativeUnit rate_unit{platform::toml::to_bandwidth, platform::format_bandwidth};
constexpr NativeUnit size_unit{
    [](std::string_view text) { return static_cast<double>(coll::parse_bytes(text)); },
    [](double bytes) { return fmt::format("{:.0f}B", bytes); }};
constexpr NativeUnit fraction_unit{platform::toml::to_share,
                                   [](double part) { return fmt::format("{:.4g}%", 100 * part); }};
constexpr NativeUnit whole_unit{
    [](std::string_view text) { return std::floor(parse_between(text, 0, 1e15)); },
    [](double number) { return fmt::format("{:.0f}", number); }};

struct NativeKey {
  std::string_view name;
  double NativeModel::*member;
  NativeUnit unit;
};

constexpr NativeKey native_keys[] = {
    {"eager_limit", &NativeModel::eager_limit, size_unit},
    {"first_fragment", &NativeModel::first_fragment, size_unit},
    {"header", &NativeModel::header, size_unit},
    {"send_overhead", &NativeModel::send_overhead, time_unit},
    {"receive_overhead", &NativeModel::receive_overhead, time_unit},
    {"poll_cost", &NativeModel::poll_cost, time_unit},
    {"injection_gap", &NativeModel::injection_gap, time_unit},
    {"wire_overhead", &NativeModel::wire_overhead, fraction_unit},
    {"reverse_load", &NativeModel::reverse_load, fraction_unit},
    {"burst", &NativeModel::burst, size_unit},
    {"queue", &NativeModel::queue, size_unit},
    {"memory_latency", &NativeModel::memory_latency, time_unit},
    {"copy_bandwidth", &NativeModel::copy_bandwidth, rate_unit},
    {"pack_bandwidth", &NativeModel::pack_bandwidth, rate_unit},
    {"reduce_bandwidth", &NativeModel::reduce_bandwidth, rate_unit},
    {"node_bandwidth", &NativeModel::node_bandwidth, rate_unit},
    {"start_skew", &NativeModel::start_skew, time_unit},
    {"jitter", &NativeModel::jitter, time_unit},
    {"noise", &NativeModel::noise, fraction_unit},
    {"seed", &NativeModel::seed, whole_unit},
};

bool parse_progress(std::string_view text) {
  if (text != "calls" && text != "background")
    throw InputError("{}", offer_choices(text, {"calls", "background"}));
  return text == "background";
}

[[noreturn]] void refuse_native_key(const platform::Setting& setting) {
  std::vector<std::string> names;
  for (const auto& [name, value] : describe(NativeModel{}))
    names.push_back(name);
  throw InputError("{}: the model has no '{}'; {}", setting.place, setting.key,
                   offer_choices(setting.key, names));
}

network::Model wires_of(const NativeModel& model) {
  return {.envelope_bytes = static_cast<std::uint64_t>(model.header),
          .cross_traffic = model.reverse_load,
          .wire_overhead = model.wire_overhead,
          .burst_bytes = model.burst,
          .queue_bytes = model.queue,
          .equal_shares = true,
          .shared_memory = {{model.memory_latency, model.copy_bandwidth, model.node_bandwidth}}};
}

kernel::Protocol protocol_of(const NativeModel& model) {
  // A loop that polls must let time pass.
  const sim::Time poll_cost = std::max(sim::from_seconds(model.poll_cost), sim::nanosecond);
  const double per_byte = 1 / model.copy_bandwidth;
  const kernel::CallCost send = {{0, model.send_overhead}};

  kernel::Protocol protocol = kernel::smpi_protocol();
  protocol.eager_limit = protocol.early_limit = static_cast<std::uint64_t>(model.eager_limit);
  protocol.poll_cost = protocol.probe_cost = poll_cost;
  protocol.skips_spins = true;
  protocol.call_costs = {{send, send, {{0, model.receive_overhead, per_byte}}}};
  protocol.handling = {
      .copy = per_byte, .pack = 1 / model.pack_bandwidth, .reduce = 1 / model.reduce_bandwidth};
  protocol.transport = {.first_fragment = static_cast<std::uint64_t>(model.first_fragment),
                        .injection_gap = sim::from_seconds(model.injection_gap),
                        .start_skew = model.start_skew,
                        .background_progress = model.background_progress,
                        .jitter = model.jitter,
                        .noise = model.noise,
                        .seed = static_cast<std::uint64_t>(model.seed)};
  return protocol;
}

}  // namespace

NativeModel read_native_model(std::span<const platform::Setting> settings) {
  NativeModel model;
  for (const platform::Setting& setting : settings) {
    const auto key = std::ranges::find(native_keys, setting.key, &NativeKey::name);
    if (key != std::end(native_keys))
      model.*key->member = parse_setting(setting, key->unit.parse);
    else if (setting.key == "progress")
      model.background_progress = parse_setting(setting, parse_progress);
    else
      refuse_native_key(setting);
  }
  return model;
}

std::vector<std::pair<std::string, std::string>> describe(const NativeModel& model) {
  std::vector<std::pair<std::string, std::string>> all;
  for (const NativeKey& key : native_keys)
    all.emplace_back(key.name, key.unit.format(model.*key.member));
  all.emplace_back("progress", model.background_progress ? "background" : "calls");
  return all;
}

Settings settings_of(const NativeModel& model) {
  return {.wires = wires_of(model),
          .protocol = protocol_of(model),
          .native_parameters = describe(model),
          .selector = "auto"};
}

}  // namespace tutti::runtime

#include "machine/figures.hpp"

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "machine/names.hpp"

namespace tutti::machine {
namespace {

std::string_view with_unit(std::string_view text, std::string_view example) {
  text = trim(text);
  if (parse_number(text).value_or(0) != 0) throw InputError("give its unit, as in \"{}\"", example);
  return text;
}

// Data sheets write "Gb/s" and "Gflop/s", where SimGrid writes "Gbps" and "Gf".
std::string with_short_unit(std::string_view text, std::string_view example) {
  constexpr std::pair<std::string_view, std::string_view> endings[] = {
      {"bit/s", "bps"}, {"b/s", "bps"}, {"B/s", "Bps"}, {"flop/s", "f"}};
  text = with_unit(text, example);
  for (const auto& [common, brief] : endings) {
    if (text.ends_with(common))
      return fmt::format("{}{}", text.substr(0, text.size() - common.size()), brief);
  }
  return std::string(text);
}

double above_zero(double figure) {
  if (figure == 0) throw InputError("this must be above zero");
  return figure;
}

// Negative if it is no number.
double to_proportion(std::string_view text) {
  text = trim(text);
  const bool percent = text.ends_with('%');
  if (percent || text.ends_with('x')) text.remove_suffix(1);
  return parse_number(trim(text)).value_or(-1) / (percent ? 100 : 1);
}

// In the first of the units that it fills.
std::string in_units(double figure, std::initializer_list<std::pair<double, const char*>> units) {
  const auto* unit = units.begin();
  while (figure < unit->first && unit + 1 != units.end())
    ++unit;
  return fmt::format("{:.15g}{}", figure / unit->first, unit->second);
}

}  // namespace

double to_bandwidth(std::string_view text) {
  return above_zero(parse_bandwidth(with_short_unit(text, "100Gb/s")));
}

double to_latency(std::string_view text) {
  return parse_latency(with_short_unit(text, "500ns"));
}

double to_speed(std::string_view text) {
  return above_zero(parse_speed(with_short_unit(text, "50Gflop/s")));
}

double to_watts(std::string_view text) {
  text = with_unit(text, "250W");
  const bool is_kilowatts = text.ends_with("kW");
  if (text.ends_with('W')) text.remove_suffix(is_kilowatts ? 2 : 1);
  const double watts = parse_number(trim(text)).value_or(-1) * (is_kilowatts ? 1e3 : 1);
  if (watts < 0 || watts > 1e9)
    throw InputError(R"(write watts from 0 to 1e9, such as "250W" or "1.2kW")");
  return watts;
}

std::string bandwidth_text(double bytes_per_second) {
  return in_units(8 * bytes_per_second, {{1e9, "Gb/s"}, {1e6, "Mb/s"}, {1, "b/s"}});
}

std::string latency_text(double seconds) {
  return in_units(seconds, {{1e-3, "ms"}, {1e-6, "us"}, {1e-9, "ns"}});
}

std::string speed_text(double flops) {
  return in_units(flops, {{1e9, "Gflop/s"}, {1, "flop/s"}});
}

std::string power_text(double watts) {
  return in_units(watts, {{1, "W"}});
}

std::uint32_t to_count(std::string_view text) {
  return parse_count(trim(text));
}

std::uint64_t to_seed(std::string_view text) {
  if (const std::optional<std::uint64_t> seed = parse_whole_number(text)) return *seed;
  throw InputError("a seed is a whole number");
}

double to_factor(std::string_view text) {
  const double factor = to_proportion(text);
  if (factor < 1e-6 || factor > 1e6)
    throw InputError("write a factor from 1e-6 to 1e6, such as 2, 0.5 or \"50%\"");
  return factor;
}

double to_share(std::string_view text) {
  const double share = to_proportion(text);
  if (share < 0 || share > 0.9991)
    throw InputError("write a share from 0 to 99.9%, such as \"30%\" or 0.3");
  return share;
}

}  // namespace tutti::machine

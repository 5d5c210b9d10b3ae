#include "base/units.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti {
namespace {

// The extra precision makes "0.05ms" and "50us" round to the same double.
using Exact = long double;

struct Scale {
  std::string_view name;
  Exact factor;
};

constexpr Scale decimal_prefixes[] = {{"", 1},      {"k", 1e3L},  {"M", 1e6L},
                                      {"G", 1e9L},  {"T", 1e12L}, {"P", 1e15L},
                                      {"E", 1e18L}, {"Z", 1e21L}, {"Y", 1e24L}};
constexpr Scale binary_prefixes[] = {{"Ki", 0x1p10L}, {"Mi", 0x1p20L}, {"Gi", 0x1p30L},
                                     {"Ti", 0x1p40L}, {"Pi", 0x1p50L}, {"Ei", 0x1p60L},
                                     {"Zi", 0x1p70L}, {"Yi", 0x1p80L}};
constexpr auto size_prefixes = std::span(binary_prefixes).first(4);
constexpr Scale long_prefixes[] = {
    {"", 1},         {"kilo", 1e3L}, {"mega", 1e6L},  {"giga", 1e9L},   {"tera", 1e12L},
    {"peta", 1e15L}, {"exa", 1e18L}, {"zeta", 1e21L}, {"zetta", 1e21L}, {"yotta", 1e24L}};
constexpr Scale time_units[] = {{"ps", 1e-12L}, {"ns", 1e-9L}, {"us", 1e-6L}, {"µs", 1e-6L},
                                {"μs", 1e-6L},  {"ms", 1e-3L}, {"s", 1},      {"m", 60},
                                {"min", 60},    {"h", 3600},   {"d", 86400},  {"w", 604800}};

// The factor of a unit that is one of `scales` followed by `base`.
std::optional<Exact> factor_of(std::string_view unit, std::span<const Scale> scales,
                               std::string_view base = {}) {
  if (!unit.ends_with(base)) return std::nullopt;
  unit.remove_suffix(base.size());
  const auto scale = std::ranges::find(scales, unit, &Scale::name);
  if (scale == scales.end()) return std::nullopt;
  return scale->factor;
}

std::optional<Exact> bandwidth_factor(std::string_view unit) {
  for (const Scale& base : {Scale{"Bps", 1}, Scale{"bps", 0.125L}}) {
    if (const auto factor = factor_of(unit, decimal_prefixes, base.name))
      return *factor * base.factor;
    if (const auto factor = factor_of(unit, binary_prefixes, base.name))
      return *factor * base.factor;
  }
  return std::nullopt;
}

std::optional<Exact> latency_factor(std::string_view unit) {
  return factor_of(unit, time_units);
}

std::optional<Exact> speed_factor(std::string_view unit) {
  const auto factor = factor_of(unit, decimal_prefixes, "f");
  return factor ? factor : factor_of(unit, long_prefixes, "flops");
}

std::optional<Exact> bytes_factor(std::string_view unit) {
  if (unit.empty()) return 1;
  const auto factor = factor_of(unit, std::span(decimal_prefixes).first(4), "B");
  return factor ? factor : factor_of(unit, size_prefixes, "B");
}

struct Dimension {
  std::string_view name;
  std::optional<Exact> (*factor)(std::string_view unit);
  std::string_view examples;
  double least;  // apart from zero
  double most;
  std::string_view base_unit;
};

double parse_quantity(std::string_view text, const Dimension& dimension) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Exact number = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
  if (result.ec != std::errc() || !std::isfinite(number))
    throw InputError("this is not a {}; write one like {}", dimension.name, dimension.examples);

  const std::string_view unit = trim(text.substr(result.ptr - text.data()));
  if (unit.starts_with(','))
    throw InputError("a number has no commas; write decimals with a point, as in 12.5");
  const std::optional<Exact> factor = unit.empty() ? 1 : dimension.factor(unit);
  if (!factor) {
    throw InputError("{} is not a unit of {}; write one like {}", quote(unit), dimension.name,
                     dimension.examples);
  }

  const Exact value = number * *factor;
  if (value == 0) return 0;
  if (value < 0) throw InputError("a {} cannot be negative", dimension.name);
  if (value < dimension.least || value > dimension.most) {
    throw InputError("a {} must be between {:g} and {:g} {}", dimension.name, dimension.least,
                     dimension.most, dimension.base_unit);
  }
  return static_cast<double>(value);
}

std::string with_prefix(double value, std::string_view unit) {
  const Scale* prefix = decimal_prefixes;
  for (const Scale& candidate : decimal_prefixes)
    if (candidate.factor <= value) prefix = &candidate;
  const double factor = static_cast<double>(prefix->factor);
  return fmt::format("{:g} {}{}", value / factor, prefix->name, unit);
}

// The value is in the first unit, and each is a thousand times the one before.
std::string in_thousands(double value, int digits, std::initializer_list<const char*> units) {
  value = parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
  const auto* unit = units.begin();
  for (; value >= 1000 && unit + 1 != units.end(); ++unit)
    value /= 1000;
  return fmt::format("{:.7g} {}", value, *unit);
}

}  // namespace

double parse_bandwidth(std::string_view text) {
  return parse_quantity(text, {"bandwidth", bandwidth_factor,
                               "125MBps or 1GiBps (bytes), or 10Gbps (bits)", 1, 1e30, "bytes/s"});
}

double parse_latency(std::string_view text) {
  return parse_quantity(text, {"latency", latency_factor, "500ns, 50us or 1.5ms", 0, 3600, "s"});
}

double parse_duration(std::string_view text) {
  return parse_quantity(text, {"time", latency_factor, "250ms, 90s, 30m, 2h or 3d", 0, 1e30, "s"});
}

double parse_speed(std::string_view text) {
  return parse_quantity(text, {"speed", speed_factor, "100Gf or 2e9flops", 1e-9, 1e30, "flop/s"});
}

std::int64_t parse_bytes(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = parse_whole_number(text.substr(0, digits));
  const auto unit = bytes_factor(trim(text.substr(digits)));
  if (!number || !unit || *number * *unit > std::numeric_limits<std::int64_t>::max()) {
    throw InputError(
        "'{}' is not a size; give a whole number below 2^63, bare or with B, KiB, MiB, GiB, TiB, "
        "kB, MB or GB",
        text);
  }
  return static_cast<std::int64_t>(*number * *unit);
}

std::string format_bytes(std::int64_t bytes) {
  std::string text = std::to_string(bytes);
  for (const Scale& prefix : size_prefixes) {
    const auto unit = static_cast<std::int64_t>(prefix.factor);
    if (bytes > 0 && bytes % unit == 0) text = fmt::format("{}{}B", bytes / unit, prefix.name);
  }
  return text;
}

std::string format_bandwidth(double bytes_per_second) {
  return with_prefix(bytes_per_second, "B/s");
}

std::string format_speed(double flops) {
  return with_prefix(flops, "flop/s");
}

std::string format_latency(double seconds) {
  if (seconds == 0) return "0 s";
  if (seconds < 1e-6) return fmt::format("{:g} ns", seconds * 1e9);
  if (seconds < 1e-3) return fmt::format("{:g} us", seconds * 1e6);
  if (seconds < 1) return fmt::format("{:g} ms", seconds * 1e3);
  return fmt::format("{:g} s", seconds);
}

std::string show_time(sim::Time time, int digits) {
  if (time == 0) return "0 s";
  return in_thousands(static_cast<double>(time) / sim::nanosecond, digits, {"ns", "us", "ms", "s"});
}

std::string show_energy(double joules, int digits) {
  if (joules == 0) return "0 J";
  return in_thousands(joules * 1e6, digits, {"uJ", "mJ", "J", "kJ", "MJ", "GJ"});
}

std::string show_bytes(std::uint64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024; ++unit)
    value /= 1024;
  return fmt::format("{:.4g} {}", value, units[unit]);
}

std::string show_count(std::uint64_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", show_count(count / 1000), count % 1000);
}

}  // namespace tutti

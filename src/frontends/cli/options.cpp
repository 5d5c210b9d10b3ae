#include "frontends/cli/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "base/input_error.hpp"
#include "base/output.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "frontends/toml/machine_file.hpp"

namespace tutti::cli {
namespace {

using scenario::Form;
using scenario::OptionSpec;

// In seconds since 1970.
double parse_date(const std::string& text) {
  for (const char* format : {"%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"}) {
    std::tm date{};
    const char* const rest = strptime(text.c_str(), format, &date);
    if (rest == nullptr || (*rest != '\0' && std::string_view(rest) != "Z")) continue;
    const int day = date.tm_mday;
    const std::int64_t seconds = timegm(&date);
    if (seconds >= 0 && date.tm_mday == day && date.tm_year < 2200 - 1900)
      return static_cast<double>(seconds);
  }
  throw InputError(
      "this is not a date from 1970 to 2199; write one like 2025-01-31 or 2025-01-31T12:00:00");
}

template <class Number>
Number parse_time(const OptionSpec& spec, const std::string& text) try {
  if (spec.form == Form::date) return static_cast<Number>(parse_date(text));
  const double seconds = parse_duration(text);
  return static_cast<Number>(std::is_integral_v<Number> ? std::min(std::ceil(seconds), 1e9)
                                                        : seconds);
} catch (const InputError& error) {
  throw InputError("{} '{}': {}", spec.flag, text, error.what());
}

std::string check_writable(const std::string& page) {
  if (page.empty()) return "name a file, such as report.html";
  const OutputFile file(page);
  return "";
}

template <class Value>
CLI::Option* bind_value(CLI::App& command, const OptionSpec& spec, Value& value) {
  const std::string flag(spec.flag);
  if constexpr (std::is_same_v<Value, scenario::Apps>) {
    return nullptr;
  } else if constexpr (std::is_same_v<Value, bool>) {
    return command.add_flag(flag, value);
  } else if constexpr (!std::is_arithmetic_v<Value>) {
    CLI::Option* option = command.add_option(flag, value);
    return std::is_same_v<Value, scenario::Texts> ? option->allow_extra_args(false) : option;
  } else {
    if (spec.form == Form::seconds || spec.form == Form::date) {
      return command.add_option_function<std::string>(
          flag, [spec, &value](const std::string& text) { value = parse_time<Value>(spec, text); });
    }
    CLI::Option* option = command.add_option(flag, value);
    if (spec.form == Form::bytes) option->transform(CLI::AsSizeValue(true).description(""));
    if (spec.form != Form::bytes && std::is_integral_v<Value>)
      option->transform(without_leading_zeros);
    return option->check(number_between(spec.least, spec.most));
  }
}

void describe(CLI::Option& option, const OptionSpec& spec) {
  constexpr std::string_view presets = "PRESETS";
  std::string help(spec.help);
  if (const std::size_t at = help.find(presets); at != std::string::npos)
    help.replace(at, presets.size(), machine::preset_list());
  option.description(help)->required(spec.required);
  if (!spec.excludes.empty()) option.excludes(std::string(spec.excludes));
  if (spec.form == Form::page) option.check(check_writable);
  if (spec.form == Form::choice) {
    const std::vector<std::string_view> words = split(spec.value, '|');
    option.type_name("")->check(CLI::IsMember(scenario::Texts(words.begin(), words.end())));
  } else if (!spec.value.empty()) {
    option.type_name(std::string(spec.value));
  }
}

void add_those(CLI::App& command, scenario::Options& options,
               const std::function<bool(const OptionSpec&)>& is_wanted) {
  scenario::for_each_option([&](const OptionSpec& spec, auto member) {
    if (!is_wanted(spec)) return;
    if (CLI::Option* option = bind_value(command, spec, options.*member)) describe(*option, spec);
  });
}

}  // namespace

void add_options(CLI::App& command, scenario::Options& options, scenario::Groups groups) {
  add_those(command, options,
            [&](const OptionSpec& spec) { return std::ranges::count(groups, spec.group) > 0; });
}

CLI::Option* add_option(CLI::App& command, scenario::Options& options, std::string_view flag) {
  add_those(command, options, [&](const OptionSpec& spec) { return spec.flag == flag; });
  return command.get_option(std::string(flag));
}

void add_plugin_option(CLI::App& command, std::vector<std::string>& plugins) {
  scenario::for_each_option([&](const OptionSpec& spec, auto /*member*/) {
    if (spec.flag == "--plugin") describe(*bind_value(command, spec, plugins), spec);
  });
}

CLI::Option* add_report_option(CLI::App& command, std::string& path, const std::string& content) {
  return command.add_option("--report", path, "Writes a web page: " + content)
      ->type_name("FILE.html")
      ->check(check_writable);
}

std::vector<coll::Collective> collectives_named(const std::string& name) {
  if (!name.empty()) return {coll::parse_collective(name)};
  return {coll::all_collectives().begin(), coll::all_collectives().end()};
}

std::string without_leading_zeros(const std::string& text) {
  return text.substr(std::min(text.find_first_not_of('0'), text.empty() ? 0 : text.size() - 1));
}

CLI::Validator number_between(double least, double most) {
  const auto check = [least, most](const std::string& text) -> std::string {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= least && value <= most) return "";
    return fmt::format("'{}' is not a number from {} to {}", text, least, most);
  };
  return {check, ""};
}

}  // namespace tutti::cli

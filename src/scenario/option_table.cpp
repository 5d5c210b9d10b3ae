#include "scenario/option_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::scenario {
namespace {

template <class Value>
constexpr bool is_list = std::is_same_v<Value, Texts> || std::is_same_v<Value, Apps>;

[[noreturn]] void refuse_encoding() {
  throw InputError("this MPI library was started by another version of tutti, or by hand");
}

// Takes a number, and the blank after it, from the front of the text.
template <class Number>
Number take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) refuse_encoding();
  text.remove_prefix(std::min<std::size_t>(end - text.data() + 1, text.size()));
  return number;
}

template <class Value>
std::string text_of(const Value& value) {
  if constexpr (std::is_same_v<Value, App>)
    return fmt::format("{} {} {} {}", value.ranks, value.first_word, value.words, value.path);
  else
    return fmt::format("{}", value);
}

template <class Value>
void read_into(Value& value, std::string_view text) {
  if constexpr (is_list<Value>) {
    read_into(value.emplace_back(), text);
  } else if constexpr (std::is_same_v<Value, App>) {
    value.ranks = take_number<int>(text);
    value.first_word = take_number<std::size_t>(text);
    value.words = take_number<std::size_t>(text);
    value.path = text;
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = text;
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = text == "true";
  } else {
    value = take_number<Value>(text);
  }
}

// Calls `visit(spec, value)` for each value that is not the default, and for each of a list.
void for_each_given(const Options& options, auto visit) {
  const Options usual;
  for_each_option([&]<class Value>(const OptionSpec& spec, Value Options::*member) {
    if constexpr (is_list<Value>) {
      for (const auto& value : options.*member)
        visit(spec, value);
    } else if (options.*member != usual.*member || spec.required) {
      visit(spec, options.*member);
    }
  });
}

std::string date_text(std::time_t seconds) {
  std::tm date{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &date));
  return text.data();
}

}  // namespace

Texts to_words(const Options& options, Groups groups) {
  Texts words;
  for_each_given(options, [&](const OptionSpec& spec, const auto& value) {
    if (std::ranges::count(groups, spec.group) == 0) return;
    words.emplace_back(spec.flag);
    if (spec.form == Form::date)
      words.push_back(date_text(options.date));
    else if (!spec.value.empty())
      words.push_back(text_of(value));
  });
  return words;
}

// A path may hold any bytes, so each value follows its length.
std::string encode(const Options& options) {
  std::string all;
  for_each_given(options, [&](const OptionSpec& spec, const auto& value) {
    const std::string text = text_of(value);
    all += fmt::format("{} {} {}\n", spec.name, text.size(), text);
  });
  return all;
}

Options decode(std::string_view text) {
  Options options;
  while (!text.empty()) {
    const std::string_view name = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(name.size() + 1, text.size()));
    const auto size = take_number<std::size_t>(text);
    bool is_known = false;
    for_each_option([&](const OptionSpec& spec, auto member) {
      if (spec.name != name) return;
      read_into(options.*member, text.substr(0, size));
      is_known = true;
    });
    if (!is_known || size >= text.size()) refuse_encoding();
    text.remove_prefix(size + 1);
  }
  return options;
}

void check(const Options& options) {
  for_each_given(options, []<class Value>(const OptionSpec& spec, const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      const auto number = static_cast<double>(value);
      if (!(number >= spec.least && number <= spec.most))
        throw InputError("{}: {} is not from {} to {}", spec.name, value, spec.least, spec.most);
    } else if (spec.form == Form::choice &&
               std::ranges::count(split(spec.value, '|'), text_of(value)) == 0) {
      throw InputError("{}: {} is not one of {}", spec.name, quote(text_of(value)), spec.value);
    }
  });
}

}  // namespace tutti::scenario

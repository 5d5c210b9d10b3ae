#pragma once

#include <initializer_list>
#include <string_view>

#include "base/folded.hpp"
#include "scenario/options.hpp"

namespace tutti::scenario {

// Which commands have an option: all that simulate, those that choose algorithms, those that run a
// program or a trace, or none.
enum class Group : std::uint8_t { cluster, library, run, launcher };
using Groups = std::initializer_list<Group>;

// How a value is written. A choice is one of the words of `value`.
enum class Form : std::uint8_t { plain, choice, bytes, seconds, date, page };

struct OptionSpec {
  std::string_view name;
  Group group;
  std::string_view flag;
  std::string_view value;
  std::string_view help;
  Form form = Form::plain;
  double least = 0;
  double most = forever;
  bool required = false;
  std::string_view excludes;
};

// Calls `visit(spec, pointer to the member)` for each option.
void for_each_option(auto visit) {
#define TUTTI_OPTION(type, member, usual, in, spelling, takes, meaning, ...) \
  visit(OptionSpec{.name = #member,                                          \
                   .group = Group::in,                                       \
                   .flag = (spelling),                                       \
                   .value = (takes),                                         \
                   .help = (meaning),                                        \
                   __VA_ARGS__},                                             \
        &Options::member);
#include "scenario/options.def"
#undef TUTTI_OPTION
}

// The words of a command line that gives those of these groups that are not at their defaults.
Texts to_words(const Options& options, Groups groups);

// All options as one text, for another process or for the key of a kept result; and back.
std::string encode(const Options& options);
Options decode(std::string_view text);

// For options that no command line has checked. Throws InputError.
void check(const Options& options);

}  // namespace tutti::scenario

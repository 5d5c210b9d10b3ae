#include "coll/selectors/selector.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "coll/registry/notation.hpp"

namespace tutti::coll {
namespace {

constexpr std::string_view rules_header = "tutti-rules 1";
constexpr std::size_t largest_rule_file = 16 << 20;

std::string offer_selectors(std::string_view given) {
  std::vector<std::string> names;
  for (const EmbeddedFile& rules : built_in_rules())
    names.emplace_back(rules.name);
  return offer_choices(given, names);
}

std::string read_rule_file(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) {
    throw InputError("the selector '{}' is neither built in nor a file that can be read ({}); {}",
                     path, std::strerror(errno), offer_selectors(path));
  }
  note_input(path, "selector");
  std::string text;
  char chunk[4096];
  while (const std::size_t size = std::fread(chunk, 1, sizeof chunk, file.get())) {
    text.append(chunk, size);
    if (text.size() > largest_rule_file)
      throw InputError("{}: a rule file has at most {}", path, format_bytes(largest_rule_file));
  }
  if (std::ferror(file.get())) throw InputError("{}: {}", path, std::strerror(errno));
  if (text.find('\0') != std::string::npos)
    throw InputError("{}: this is UTF-16 or not text at all; save it as UTF-8", path);
  return text;
}

void check_header(std::string_view line) {
  const std::vector<std::string_view> header = words(line);
  if (header.size() != 2 || header[0] != "tutti-rules")
    throw InputError("a rule file begins with the line '{}'", rules_header);
  if (header[1] != "1")
    throw InputError("this Tutti reads version 1 of the format, not version {}", header[1]);
}

std::vector<Collective> parse_section(std::string_view line) {
  std::vector<Collective> section;
  if (line.ends_with(']')) {
    for (const std::string_view name : split_at_any(line.substr(1, line.size() - 2), " \t,"))
      section.push_back(parse_collective(name));
  }
  if (section.empty()) throw InputError("'{}' is not a heading such as [gather scatter]", line);
  return section;
}

// Joins what blanks have parted: "bytes < 8 KiB" is one test.
std::vector<std::string> split_tests(std::string_view text) {
  std::vector<std::string> tests;
  for (const std::string_view word : split_at_any(text, " \t,")) {
    const bool continues =
        !tests.empty() && (std::strchr("<=>!", tests.back().back()) ||
                           std::strchr("<=>", word.front()) || word.ends_with('B'));
    const bool is_whole =
        word.find_first_of("<=>") != std::string_view::npos && !std::strchr("<=>", word.front());
    if (!continues || is_whole) tests.emplace_back();
    tests.back() += word;
  }
  return tests;
}

}  // namespace

bool Rule::matches(const Call& call) const {
  return std::ranges::all_of(conditions, [&](const Condition& one) { return one.holds(call); });
}

Selector::Selector(const Library& library, std::string origin, std::string text)
    : library_(library), origin_(std::move(origin)), text_(std::move(text)) {
  std::string_view rest = without_byte_order_mark(text_);
  std::vector<Collective> section;
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    try {
      read_line({number, trim(line.substr(0, line.find('#')))}, section);
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", origin_, number, error.what());
    }
  }
  if (!versioned_)
    throw InputError("{}: is empty; a rule file begins with the line '{}'", origin_, rules_header);
}

void Selector::read_line(Line line, std::vector<Collective>& section) {
  if (line.text.empty()) return;
  if (!std::exchange(versioned_, true)) return check_header(line.text);
  if (line.text.starts_with('[')) {
    section = parse_section(line.text);
  } else if (words(line.text.substr(0, 5)) == std::vector<std::string_view>{"base"}) {
    base_ = trim(line.text.substr(4));
    if (!find_file(built_in_rules(), base_))
      throw InputError("unknown built-in selector '{}'; {}", base_, offer_selectors(base_));
  } else if (section.empty()) {
    throw InputError("'{}' comes before any heading such as [bcast]", line.text);
  } else {
    for (const Collective collective : section)
      lines_[static_cast<int>(collective)].push_back(line);
  }
}

Rule Selector::parse_rule(std::string_view text, Collective collective) const {
  const std::size_t arrow = text.find("->");
  if (arrow == std::string_view::npos)
    throw InputError("'{}' is not a rule such as: ranks<8 bytes>=1MiB -> binomial", text);
  Rule rule;
  for (const std::string& test : split_tests(text.substr(0, arrow))) {
    if (test != "otherwise") rule.conditions.emplace_back(test, collective);
  }
  rule.choice = parse_choice(library_, collective, text.substr(arrow + 2));
  return rule;
}

std::span<const Rule> Selector::rules(Collective collective) {
  std::optional<std::vector<Rule>>& rules = rules_[static_cast<int>(collective)];
  if (rules) return *rules;
  std::vector<Rule> parsed;
  for (const Line& line : lines_[static_cast<int>(collective)]) {
    try {
      parsed.push_back(parse_rule(line.text, collective));
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", origin_, line.number, error.what());
    }
  }
  return rules.emplace(std::move(parsed));
}

std::unique_ptr<Selector> Selector::open(const Library& library, const std::string& name_or_file) {
  if (const EmbeddedFile* built_in = find_file(built_in_rules(), name_or_file)) {
    auto selector =
        std::make_unique<Selector>(library, name_or_file + ".rules", std::string(built_in->text));
    selector->is_nccl_ = name_or_file == "nccl";
    return selector;
  }
  auto selector = std::make_unique<Selector>(library, name_or_file, read_rule_file(name_or_file));
  for (const Collective collective : all_collectives())
    selector->rules(collective);
  return selector;
}

}  // namespace tutti::coll

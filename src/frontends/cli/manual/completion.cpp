#include "frontends/cli/manual/completion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "base/text.hpp"
#include "coll/registry/library.hpp"
#include "coll/selectors/selector.hpp"
#include "frontends/toml/presets/presets.hpp"

namespace tutti::cli {
namespace {

const Argument* find_option(const Command& command, const std::string& name) {
  for (const Argument& argument : command.arguments) {
    if (std::ranges::count(argument.names, name) > 0) return &argument;
  }
  return nullptr;
}

// Null for a word past them all, which is the user's program or one of its arguments.
const Argument* find_positional(const Command& command, std::size_t index) {
  for (const Argument& argument : command.arguments) {
    if (argument.is_positional() && (index-- == 0 || argument.repeats)) return &argument;
  }
  return nullptr;
}

class Completer {
 public:
  explicit Completer(std::string word) : word_(std::move(word)) {}

  void offer_commands(const Command& tutti) {
    for (const Command& command : tutti.subcommands)
      offer(command.name, command.summary);
    if (word_.starts_with('-')) offer_options(tutti);
  }

  void offer_after(const Command& command, std::span<const std::string> earlier) {
    const Argument* awaited = nullptr;
    for (const std::string& word : earlier) {
      if (awaited != nullptr) {
        awaited = nullptr;
      } else if (word.starts_with('-')) {
        awaited = find_option(command, word);
        if (awaited != nullptr && awaited->value.empty()) awaited = nullptr;
      } else if (find_positional(command, positionals_.size()) != nullptr) {
        positionals_.push_back(word);
      } else {
        return offer_files();
      }
    }
    if (awaited != nullptr) return offer_values(*awaited);
    if (word_.starts_with('-')) return offer_options(command);
    if (const Argument* next = find_positional(command, positionals_.size()))
      return offer_values(*next);
    offer_files();
  }

  const std::string& lines() const { return lines_; }

 private:
  void offer(std::string_view word, std::string_view meaning = "") {
    const std::string whole = stem_ + std::string(word);
    if (whole.starts_with(word_)) lines_ += fmt::format("{}\t{}\n", whole, meaning);
  }

  void offer_files() { lines_ += ":files\n"; }

  void offer_options(const Command& command) {
    if (const std::size_t sign = word_.find('='); sign != std::string::npos) {
      stem_ = word_.substr(0, sign + 1);
      if (const Argument* option = find_option(command, word_.substr(0, sign)))
        offer_values(*option);
      return;
    }
    for (const Argument& argument : command.arguments) {
      for (const std::string& name : argument.names)
        offer(name, argument.description);
    }
    if (command.subcommands.empty()) offer("--help", "Prints the options, and examples");
  }

  void offer_values(const Argument& argument) {
    const std::string name = argument.is_positional() ? "" : argument.names.back();
    for (const std::string_view kind : split_at_any(argument.value, "|")) {
      if (kind.starts_with("FILE") || kind == "DIR") {
        offer_files();
      } else if (kind == "PRESET") {
        for (const auto& preset : machine::presets())
          offer(preset.name);
      } else if (kind.starts_with("COLLECTIVE")) {
        offer_collectives(kind);
      } else if (name == "--selector") {
        for (const auto& rules : coll::built_in_rules())
          offer(rules.name);
      } else if (name == "--algorithm" && !positionals_.empty()) {
        offer_algorithms(positionals_.front());
      } else if (std::islower(kind.front())) {
        offer(kind.substr(0, kind.find('[')));
      }
    }
  }

  void offer_collectives(std::string_view kind) {
    const std::size_t sign = word_.find('=', stem_.size());
    if (sign != std::string::npos && kind.find("=NAME") != std::string_view::npos) {
      const std::string collective = word_.substr(stem_.size(), sign - stem_.size());
      stem_ = word_.substr(0, sign + 1);
      return offer_algorithms(collective);
    }
    const char* const ending = kind.starts_with("COLLECTIVE=") ? "=" : "";
    for (const coll::Collective collective : coll::all_collectives())
      offer(fmt::format("{}{}", coll::name_of(collective), ending));
  }

  void offer_algorithms(std::string_view name) {
    const coll::Library library;
    for (const coll::Collective collective : coll::all_collectives()) {
      if (coll::name_of(collective) != name) continue;
      for (const coll::Algorithm* algorithm : library.of(collective))
        offer(algorithm->name, algorithm->idea);
    }
  }

  std::string word_;
  std::string stem_;  // its finished part, as in "--algorithm=bcast="
  std::vector<std::string> positionals_;
  std::string lines_;
};

}  // namespace

std::string completions(const Command& tutti, const std::vector<std::string>& words) {
  Completer completer(words.empty() ? "" : words.back());
  if (words.size() <= 1) {
    completer.offer_commands(tutti);
  } else {
    const auto command = std::ranges::find(tutti.subcommands, words.front(), &Command::name);
    if (command != tutti.subcommands.end())
      completer.offer_after(*command, std::span(words).subspan(1, words.size() - 2));
  }
  return completer.lines();
}

}  // namespace tutti::cli

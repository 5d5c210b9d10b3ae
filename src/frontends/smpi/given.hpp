#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/build.hpp"
#include "machine/parse_setting.hpp"

namespace tutti::smpi {

// The settings in force, by their names in SimGrid 3.32. Each is taken once, and what nobody takes
// is then unknown.
class GivenSettings {
 public:
  GivenSettings(std::span<const std::string> command_line, std::span<const machine::Setting> config,
                machine::Remarks& remarks);

  std::optional<machine::Setting> take(std::string_view key);

  // Sets `target`, if the key is given.
  template <class Target, class Parser>
  void take(std::string_view key, Target& target, Parser parser) {
    if (const auto setting = take(key)) target = parse_setting(*setting, parser);
  }

  // Refuses any value but these.
  void allow_only(std::string_view key, std::initializer_list<std::string_view> values);

  // Takes the key, or with a final slash its whole family, and notes that it has no effect.
  void pass_over(std::string_view key);

  // Every value of a key that adds up rather than replaces.
  std::vector<machine::Setting> take_all(std::string_view key);

  std::size_t left() const { return settings_.size(); }

  // Refuses what is left.
  void finish() const;

 private:
  std::multimap<std::string, machine::Setting, std::less<>> settings_;  // the winner first
  std::vector<std::string> known_keys_;
  machine::Remarks& remarks_;
};

}  // namespace tutti::smpi

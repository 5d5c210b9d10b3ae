#include "frontends/smpi/given.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tutti::smpi {
namespace {

// Those of older and newer versions, once each '_' is a '-'.
constexpr std::pair<std::string_view, std::string_view> other_key_names[] = {
    {"clean-atexit", "debug/clean-atexit"},
    {"precision/timing", "surf/precision"},
    {"precision/work-amount", "maxmin/precision"},
    {"smpi/async-small-thres", "smpi/async-small-thresh"},
    {"smpi/barrier-finalization", "smpi/finalization-barrier"},
    {"smpi/privatize-global-variables", "smpi/privatization"},
    {"smpi/reduce-scatter", "smpi/reduce_scatter"},
    {"smpi/running-power", "smpi/host-speed"},
    {"smpi/send-is-detached-thres", "smpi/send-is-detached-thresh"},
    {"smpi/use-shared-malloc", "smpi/shared-malloc"},
    {"verbose-exit", "debug/verbose-exit"},
    {"workstation/model", "host/model"},
};

std::string current_name(std::string key) {
  std::ranges::replace(key, '_', '-');
  for (const auto& [other, current] : other_key_names)
    if (key == other) return std::string(current);
  return key;
}

std::vector<machine::Setting> parse_items(std::span<const std::string> texts) {
  std::vector<machine::Setting> items;
  for (std::string text : texts) {
    std::ranges::replace(text, ',', ' ');
    for (const std::string_view item : words(text)) {
      const std::size_t colon = item.find(':');
      if (colon == item.npos) {
        throw InputError(
            "--cfg: {} is not KEY:VALUE, such as smpi/test:1e-6; commas and blanks part such items",
            quote(item));
      }
      items.push_back(
          {std::string(item.substr(0, colon)), std::string(item.substr(colon + 1)), "--cfg"});
    }
  }
  return items;
}

}  // namespace

GivenSettings::GivenSettings(std::span<const std::string> command_line,
                             std::span<const machine::Setting> config, machine::Remarks& remarks)
    : remarks_(remarks) {
  const std::vector<machine::Setting> items = parse_items(command_line);
  for (auto item = items.rbegin(); item != items.rend(); ++item)
    settings_.emplace(current_name(item->key), *item);
  for (const machine::Setting& setting : config) {
    const std::string key = current_name(setting.key);
    if (key != "network/model") {
      settings_.emplace(key, setting);
    } else if (setting.value != "SMPI" && !settings_.contains(key)) {
      remarks.warnings.push_back(
          fmt::format("{}: as under smpirun, a file cannot choose network/model {}; only --cfg can",
                      setting.place, quote(setting.value)));
    }
  }
}

std::vector<machine::Setting> GivenSettings::take_all(std::string_view key) {
  known_keys_.emplace_back(key);
  std::vector<machine::Setting> all;
  const auto [first, last] = settings_.equal_range(key);
  for (auto entry = first; entry != last; ++entry)
    all.push_back(std::move(entry->second));
  settings_.erase(first, last);
  return all;
}

std::optional<machine::Setting> GivenSettings::take(std::string_view key) {
  const std::vector<machine::Setting> all = take_all(key);
  if (all.empty()) return std::nullopt;
  return all.front();
}

void GivenSettings::allow_only(std::string_view key,
                               std::initializer_list<std::string_view> values) {
  const std::optional<machine::Setting> setting = take(key);
  if (!setting || std::ranges::find(values, setting->value) != values.end()) return;
  refuse_setting(*setting,
                 fmt::format("this would change the prediction, and is not supported; only {} is",
                             quote(*values.begin())));
}

void GivenSettings::pass_over(std::string_view key) {
  known_keys_.emplace_back(key);
  auto entry = settings_.lower_bound(key);
  while (entry != settings_.end() &&
         (key.ends_with('/') ? entry->first.starts_with(key) : entry->first == key)) {
    if (entry->second.place != "--cfg") remarks_.without_effect.insert(entry->first);
    entry = settings_.erase(entry);
  }
}

void GivenSettings::finish() const {
  if (settings_.empty()) return;
  const auto& [key, setting] = *settings_.begin();
  const std::string* nearest = near_miss(key, known_keys_);
  throw InputError("{}: there is no setting {}; {}", setting.place, quote(setting.key),
                   nearest ? fmt::format("did you mean '{}'?", *nearest) : "see docs/settings.md");
}

}  // namespace tutti::smpi

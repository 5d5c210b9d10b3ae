#include "frontends/toml/machine_file.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "frontends/toml/node_file.hpp"
#include "frontends/toml/presets/presets.hpp"
#include "frontends/toml/read_gpus.hpp"
#include "frontends/toml/read_machine.hpp"
#include "frontends/toml/sources.hpp"
#include "machine/topologies/common/entry.hpp"

namespace tutti::machine {
namespace {

constexpr std::string_view toml_ending = ".toml";

bool has_toml_ending(std::string_view name) {
  return same_but_for_case(name.substr(std::min(name.rfind('.'), name.size())), toml_ending);
}

std::string file_stem(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return std::string(path.substr(0, path.rfind('.')));
}

std::string_view without_quotes(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

// The names of nodes and links may have dots of their own: scale.n1.lab.speed has three parts.
std::vector<std::string_view> key_parts(std::string_view key) {
  const std::size_t first = key.find('.');
  const std::size_t last = key.rfind('.');
  if (first == key.npos) return {key};
  const std::string_view table = key.substr(0, first);
  if (first == last || table == "background" || table == "model")
    return {table, without_quotes(key.substr(first + 1))};
  return {table, without_quotes(key.substr(first + 1, last - first - 1)), key.substr(last + 1)};
}

// The shell has taken the quotes, so a value needs none. Commas part the items of any list.
void apply_change(const Setting& change, Value& root) {
  const std::vector<std::string_view> parts = key_parts(change.key);
  Value* table = &root;
  for (const std::string_view part : std::span(parts).first(parts.size() - 1)) {
    table = &(*table)[part];
    if (table->kind != Value::Kind::table)
      throw InputError("{}: {}: {} is not a table", change.place, change.key, quote(part));
    if (table->place.empty()) table->place = change.place;
  }
  if (change.value.empty()) {
    if (!table->find(parts.back()))
      throw InputError("{}: there is no {} to remove", change.place, quote(change.key));
    return table->erase(parts.back());
  }

  std::string text(without_quotes(change.value));
  if (text.starts_with('[') && text.ends_with(']')) {
    text = text.substr(1, text.size() - 2);
    std::erase(text, '"');
  }
  (*table)[parts.back()] = {.kind = Value::Kind::string,
                            .key = std::string(parts.back()),
                            .text = text,
                            .place = change.place};
}

// A latency that the platform states holds for all its links.
void supply_network(const Value& supplied, Value& network) {
  const Value* const topology = network.find("topology");
  const bool joins_switches =
      topology && (topology->text == "fat-tree" || topology->text.starts_with("dragonfly"));
  const bool takes_switch_latency = joins_switches && !network.find("latency");
  for (const Value& value : supplied.items) {
    if (!network.find(value.key) && (value.key != "switch_latency" || takes_switch_latency))
      network[value.key] = value;
  }
}

std::string text_as_written(const std::string& name) {
  const EmbeddedFile* preset = find_file(presets(), name);
  return preset ? std::string(preset->text) : read_file(name, "platform file");
}

Value read_keys(const std::string& name, std::span<const Setting> changes) {
  Value root = toml::parse(text_as_written(name), name);
  for (const Setting& change : changes)
    apply_change(change, root);
  expand_node_files(root, name);
  return root;
}

}  // namespace

bool is_preset(const std::string& name) {
  return find_file(presets(), name) != nullptr;
}

bool is_machine_file(const std::string& name) {
  if (is_preset(name) || has_toml_ending(name)) return true;
  if (name.find_first_of("./") != name.npos || access(name.c_str(), F_OK) == 0) return false;
  std::vector<std::string> names;
  for (const EmbeddedFile& preset : presets())
    names.emplace_back(preset.name);
  throw InputError("there is no platform file or preset {}; {}", quote(name),
                   offer_choices(name, names));
}

std::string preset_list() {
  std::string list;
  for (const EmbeddedFile& preset : presets())
    list += fmt::format("{}{}", list.empty() ? "" : ", ", preset.name);
  return list;
}

std::string machine_text(const std::string& name) {
  const std::string text = text_as_written(name);
  Value root = toml::parse(text, name);
  return expand_node_files(root, name) ? toml::to_text(root) : text;
}

std::vector<Setting> parse_changes(std::span<const std::string> texts) {
  std::vector<Setting> changes;
  for (const std::string_view text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == text.npos)
      throw InputError("--set: {} is not KEY=VALUE, such as scale.bandwidth=2", quote(text));
    changes.push_back({std::string(trim(text.substr(0, equals))),
                       std::string(trim(text.substr(equals + 1))), "--set"});
  }
  return changes;
}

MachineFile::MachineFile(const std::string& name, std::span<const Setting> changes)
    : MachineFile(file_stem(name), read_keys(name, changes), {}) {}

MachineFile::MachineFile(std::string name, Value keys, std::span<const Setting> changes)
    : name_(std::move(name)), root_(std::move(keys)) {
  for (const Setting& change : changes)
    apply_change(change, root_);
  toml::check_format(root_);
  const Entry network = Entry(root_).table("network");
  if (!network.has("technology")) return;
  const Entry name_of_it = network["technology"];
  technology_ = read_source(technologies(), {"technology", name_of_it.text(), name_of_it.place()});
  supply_network(technology_["network"], root_["network"]);
}

std::vector<Setting> MachineFile::model() const {
  return model_of(root_);
}

std::string MachineFile::technology() const {
  const Entry network = Entry(root_).table("network");
  return network.has("technology") ? network["technology"].text() : "";
}

std::vector<Setting> MachineFile::model_of_technology() const {
  return model_of(technology_);
}

std::string MachineFile::gpu_model() const {
  return toml::read_gpus(Entry(root_)).model;
}

std::vector<Setting> MachineFile::model_of_gpus() const {
  if (!root_.find("gpus")) return {};
  return model_of(toml::read_gpu_model(Entry(root_)["gpus"]));
}

std::unique_ptr<Machine> MachineFile::build(Demand demand, const BuildOptions& options) const {
  return toml::read_machine(root_, name_, demand, options);
}

}  // namespace tutti::machine

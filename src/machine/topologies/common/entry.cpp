#include "machine/topologies/common/entry.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tutti::machine {

const Value* Value::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Value::key);
  return found == items.end() ? nullptr : &*found;
}

void Value::erase(std::string_view name) {
  std::erase_if(items, [name](const Value& item) { return item.key == name; });
}

Value& Value::operator[](std::string_view name) {
  const auto found = std::ranges::find(items, name, &Value::key);
  return found == items.end() ? items.emplace_back(Value{.key = std::string(name)}) : *found;
}

void Entry::refuse(std::string_view reason) const {
  if (path_.empty()) throw InputError("{}: {}", place(), reason);
  if (value_->kind == Value::Kind::table) throw InputError("{}: [{}]: {}", place(), path_, reason);
  if (is_list()) throw InputError("{}: {}: {}", place(), path_, reason);
  throw InputError("{}: {}={}: {}", place(), path_, quote(value_->text), reason);
}

const std::string& Entry::text() const {
  if (is_list() || value_->kind == Value::Kind::table) refuse("this must be a single value");
  return value_->text;
}

std::vector<Entry> Entry::items() const {
  if (!is_list()) return {*this};
  std::vector<Entry> all;
  all.reserve(value_->items.size());
  for (const Value& item : value_->items)
    all.emplace_back(item, path_);
  return all;
}

Entry Entry::child(const Value& value) const {
  return Entry(value, path_.empty() ? value.key : path_ + "." + value.key);
}

void Entry::require_table() const {
  if (value_->kind != Value::Kind::table)
    refuse(fmt::format("this must be a table, under a line [{}] with single brackets", path_));
}

void Entry::require_among(const Value& item, const std::vector<std::string>& keys) const {
  if (std::ranges::find(keys, item.key) != keys.end()) return;
  throw InputError("{}: {} has no key {}; {}", item.place,
                   path_.empty() ? "a platform" : "[" + path_ + "]", quote(item.key),
                   offer_choices(item.key, keys));
}

void Entry::allow(const std::vector<std::string>& keys) const {
  require_table();
  for (const Value& item : value_->items)
    require_among(item, keys);
}

void Entry::allow_with_tables(const std::vector<std::string>& keys) const {
  require_table();
  for (const Value& item : value_->items)
    if (item.kind != Value::Kind::table) require_among(item, keys);
}

Entry Entry::operator[](std::string_view key) const {
  require_table();
  const Value* item = value_->find(key);
  if (!item) refuse(fmt::format("'{}' is missing", key));
  return child(*item);
}

std::vector<Entry> Entry::children() const {
  require_table();
  std::vector<Entry> all;
  all.reserve(value_->items.size());
  for (const Value& item : value_->items)
    all.push_back(child(item));
  return all;
}

std::vector<Entry> Entry::tables() const {
  std::vector<Entry> all = children();
  std::erase_if(all, [](const Entry& one) { return one.value_->kind != Value::Kind::table; });
  return all;
}

Entry Entry::table(std::string_view key) const {
  static const Value empty;
  Entry found = has(key) ? (*this)[key] : Entry(empty, std::string(key));
  found.require_table();
  return found;
}

std::string Entry::choose(std::string_view key, const std::vector<std::string>& choices) const {
  if (!has(key)) return choices.front();
  const Entry chosen = (*this)[key];
  if (std::ranges::find(choices, chosen.text()) == choices.end())
    chosen.refuse(offer_choices(chosen.text(), choices));
  return chosen.text();
}

}  // namespace tutti::machine

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.hpp"

namespace tutti::machine {

// The keys of a platform, as a small tree that remembers where each value came from.
struct Value {
  enum class Kind : std::uint8_t {
    table,
    list,
    string,
    literal,  // a number, true or false
  };

  Kind kind = Kind::table;
  std::string key;  // in the table around it
  std::string text;
  std::vector<Value> items;  // of a table or list, in the file's order
  std::string place;         // "FILE:LINE" or "--set"

  const Value* find(std::string_view name) const;
  void erase(std::string_view name);

  // The item with this key. If there is none, it is added as an empty table.
  Value& operator[](std::string_view name);
};

// A value under its full key. What does not fit is refused with its place, as an InputError.
class Entry {
 public:
  explicit Entry(const Value& value, std::string path = {})
      : value_(&value), path_(std::move(path)) {}

  const std::string& key() const { return value_->key; }
  const std::string& path() const { return path_; }
  const std::string& place() const { return value_->place; }
  bool is_list() const { return value_->kind == Value::Kind::list; }

  [[noreturn]] void refuse(std::string_view reason) const;

  // Adds the place to the InputError that `step` throws.
  template <class Step>
  auto blamed_for(Step step) const {
    try {
      return step();
    } catch (const InputError& error) {
      refuse(error.what());
    }
  }

  // Of a single value.

  const std::string& text() const;

  template <class Parser>
  auto parse(Parser parser) const {
    const std::string& written = text();
    return blamed_for([&] { return parser(written); });
  }

  // Of a list. A single value is a list of one.
  std::vector<Entry> items() const;

  // Of a table.

  void allow(const std::vector<std::string>& keys) const;
  void allow_with_tables(const std::vector<std::string>& keys) const;

  bool has(std::string_view key) const { return value_->find(key) != nullptr; }
  Entry operator[](std::string_view key) const;
  std::vector<Entry> children() const;
  std::vector<Entry> tables() const;  // those of the children that are

  // An empty one, if there is none.
  Entry table(std::string_view key) const;

  template <class Parser, class Result>
  Result parse_or(std::string_view key, Parser parser, Result fallback) const {
    return has(key) ? (*this)[key].parse(parser) : fallback;
  }

  // The first choice is the default.
  std::string choose(std::string_view key, const std::vector<std::string>& choices) const;

 private:
  Entry child(const Value& value) const;
  void require_table() const;
  void require_among(const Value& item, const std::vector<std::string>& keys) const;

  const Value* value_;
  std::string path_;
};

}  // namespace tutti::machine

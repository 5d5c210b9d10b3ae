#include "frontends/toml/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace tutti::machine::toml {
namespace {

std::string in_quotes(std::string_view text) {
  std::string written = "\"";
  for (const unsigned char letter : text) {
    if (letter == '"' || letter == '\\') written += '\\';
    written += std::iscntrl(letter) ? fmt::format("\\u{:04X}", letter)
                                    : std::string(1, static_cast<char>(letter));
  }
  return written + '"';
}

std::string written_key(const std::string& key) {
  const auto is_bare = [](unsigned char letter) {
    return letter < 0x80 && (std::isalnum(letter) || letter == '-' || letter == '_');
  };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? key : in_quotes(key);
}

std::string written_value(const Value& value) {
  constexpr std::size_t items_in_a_line = 8;
  if (value.kind == Value::Kind::literal) return value.text;
  if (value.kind == Value::Kind::string) return in_quotes(value.text);
  std::string items;
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (i > 0) items += i % items_in_a_line == 0 ? ",\n  " : ", ";
    items += written_value(value.items[i]);
  }
  return "[" + items + "]";
}

void write_table(const Value& table, const std::string& path, std::string& text) {
  std::string lines;
  for (const Value& item : table.items) {
    if (item.kind != Value::Kind::table)
      lines += fmt::format("{} = {}\n", written_key(item.key), written_value(item));
  }
  if (!path.empty() && (!lines.empty() || table.items.empty())) text += "\n[" + path + "]\n";
  text += lines;
  for (const Value& item : table.items) {
    if (item.kind == Value::Kind::table)
      write_table(item, (path.empty() ? "" : path + ".") + written_key(item.key), text);
  }
}

}  // namespace

std::string to_text(const Value& root) {
  std::string text;
  write_table(root, "", text);
  return text;
}

}  // namespace tutti::machine::toml

#include "base/shell.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace tutti {
namespace {

bool needs_no_quotes(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') ||
         std::string_view("_@%+=:,./-").find(letter) != std::string_view::npos;
}

bool is_printable_ascii(char letter) {
  return letter >= ' ' && letter <= '~';
}

// Other bytes might not survive a page and a clipboard. POSIX has this form for them.
std::string in_dollar_quotes(std::string_view word) {
  std::string text = "$'";
  for (const char letter : word) {
    if (is_printable_ascii(letter) && letter != '\'' && letter != '\\')
      text += letter;
    else
      text += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  }
  return text + "'";
}

// Of two or three bytes, which covers the letters of living scripts.
std::size_t length_of_letter(std::string_view text) {
  const auto byte = [&](std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
  };
  const auto continues = [&](std::size_t at) { return (byte(at) & 0xc0U) == 0x80; };
  if (byte(0) >= 0xc3 && byte(0) <= 0xdf && continues(1)) return 2;
  if (byte(0) >= 0xe1 && byte(0) <= 0xec && continues(1) && continues(2)) return 3;
  return is_printable_ascii(text.front()) ? 1 : 0;
}

bool is_legible(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = length_of_letter(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

}  // namespace

std::string shell_word(std::string_view word) {
  if (!word.empty() && std::ranges::all_of(word, needs_no_quotes)) return std::string(word);
  if (!is_legible(word)) return in_dollar_quotes(word);
  std::string text = "'";
  for (const char letter : word)
    text += letter == '\'' ? std::string_view("'\\''") : std::string_view(&letter, 1);
  return text + "'";
}

std::string shell_command(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words)
    text.append(text.empty() ? "" : " ").append(shell_word(word));
  return text;
}

std::vector<std::string> own_command_line() {
  const std::string line = read_file("/proc/self/cmdline", "command line");
  std::vector<std::string> words;
  for (std::size_t at = 0; at < line.size(); at += words.back().size() + 1)
    words.emplace_back(line.c_str() + at);
  return words;
}

}  // namespace tutti

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/files_in_use.hpp"
#include "base/input_error.hpp"
#include "base/units.hpp"

namespace tutti {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

}  // namespace

std::string read_file(const std::string& path, std::string_view kind) {
  note_input(path, kind);
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
  std::string bytes;
  std::array<char, 4096> block;
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (bytes.size() > max_file_bytes)
      throw InputError("{}: a {} may have at most {} MiB", path, kind, max_file_bytes >> 20);
  }
  if (!file || std::ferror(file.get()))
    throw InputError("cannot read the {} '{}': {}", kind, path, std::strerror(errno));
  return bytes;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> split_at_any(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const std::string_view piece = trim(text.substr(0, end)); !piece.empty())
      pieces.push_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> pieces;
  for (text = trim(text); !text.empty(); text = trim(text.substr(pieces.back().size())))
    pieces.push_back(text.substr(0, text.find_first_of(blanks)));
  return pieces;
}

bool same_but_for_case(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

double parse_between(std::string_view text, double least, double most) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number < least || *number > most)
    throw InputError("{} is not a plain number from {:g} to {:g}", quote(text), least, most);
  return *number;
}

std::optional<std::uint64_t> parse_whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  if (many.empty()) return fmt::format("{} {}s", show_count(count), one);
  return fmt::format("{} {}", show_count(count), many);
}

std::string offer_near_miss(std::string_view given, const std::vector<std::string>& names) {
  const std::string* nearest = near_miss(given, names);
  return nearest ? fmt::format("; did you mean {}?", quote(*nearest)) : "";
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 120;
  if (text.size() <= longest) return fmt::format("'{}'", text);
  std::size_t end = longest;
  while (end > 0 && (text[end] & 0xC0) == 0x80)  // not in the middle of a UTF-8 character
    --end;
  return fmt::format("'{}...'", text.substr(0, end));
}

}  // namespace tutti

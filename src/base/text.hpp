#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What all readers of users' text have in common.
namespace tutti {

inline constexpr std::size_t max_file_bytes = std::size_t{256} << 20;

// `kind` is what messages call the file. Throws InputError.
std::string read_file(const std::string& path, std::string_view kind);

std::string_view without_byte_order_mark(std::string_view text);

// Removes a line from the front of the text. It ends with LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

std::string_view trim(std::string_view text);

// The trimmed pieces between separators; always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

// The trimmed pieces between any of the separators, without the empty ones.
std::vector<std::string_view> split_at_any(std::string_view text, std::string_view separators);

// The pieces between blanks.
std::vector<std::string_view> words(std::string_view text);

bool same_but_for_case(std::string_view a, std::string_view b);

// A finite number such as -1.5e3, and nothing else.
std::optional<double> parse_number(std::string_view text);

// The same, within bounds. Throws InputError.
double parse_between(std::string_view text, double least, double most);

// Decimal digits and nothing else.
std::optional<std::uint64_t> parse_whole_number(std::string_view text);

// "1 host", "2 hosts". Without a plural, an s makes it.
std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});

// "; did you mean 'b'?", or nothing.
std::string offer_near_miss(std::string_view given, const std::vector<std::string>& names);

// The user's text for a message: in quotes, and cut short if it is long.
std::string quote(std::string_view text);

}  // namespace tutti

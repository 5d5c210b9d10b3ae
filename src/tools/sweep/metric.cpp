#include "tools/sweep/metric.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace tutti::tools {
namespace {

std::string explain_regex_error(int error) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(error, text.data(), text.size());
  return {text.begin(), std::ranges::find(text, 0)};
}

PCRE2_SPTR as_units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.data());
}

}  // namespace

Metric::Metric(const std::string& pattern) {
  int error = 0;
  PCRE2_SIZE place = 0;
  code_.reset(
      pcre2_compile(as_units(pattern), pattern.size(), PCRE2_MULTILINE, &error, &place, nullptr),
      pcre2_code_free);
  if (!code_) {
    throw InputError("--metric: {} is no regular expression: {}, after {}", quote(pattern),
                     explain_regex_error(error), counted(place, "character"));
  }
  std::uint32_t groups = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &groups);
  if (groups == 0) {
    throw InputError(
        R"(--metric: {} has no group; put the figure in brackets, as in 'FOM = (\S+)')",
        quote(pattern));
  }
}

std::optional<std::string> Metric::find(std::string_view output) const {
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
      pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  const PCRE2_SIZE* const ends = pcre2_get_ovector_pointer(match.get());
  std::optional<std::string> last;
  for (std::size_t from = 0; from < output.size(); from = std::max(ends[1], from + 1)) {
    const int groups = pcre2_match(code_.get(), as_units(output), output.size(), from,
                                   PCRE2_NOTEMPTY, match.get(), nullptr);
    if (groups == PCRE2_ERROR_NOMATCH) break;
    if (groups < 0) throw InputError("--metric: {}", explain_regex_error(groups));
    if (ends[2] != PCRE2_UNSET) last = trim(output.substr(ends[2], ends[3] - ends[2]));
  }
  return last;
}

std::optional<double> number_in(std::string metric) {
  std::ranges::replace(metric, 'D', 'e');
  return parse_number(metric);
}

}  // namespace tutti::tools

// The out-of-line part of fmt: see CMakeLists.txt.
#include <fmt/format-inl.h>

namespace fmt {

// Which of the two namespaces has locale_ref depends on the version.
using namespace detail;

template auto locale_ref::get<std::locale>() const -> std::locale;
template auto detail::dragonbox::to_decimal(float) noexcept -> dragonbox::decimal_fp<float>;
template auto detail::dragonbox::to_decimal(double) noexcept -> dragonbox::decimal_fp<double>;
template auto detail::thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto detail::decimal_point_impl(locale_ref) -> char;

}  // namespace fmt

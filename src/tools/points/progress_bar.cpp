#include "tools/points/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "base/output.hpp"

namespace tutti::tools {
namespace {

constexpr std::chrono::milliseconds before_first_drawing{300};
constexpr std::chrono::milliseconds between_drawings{100};
constexpr std::string_view erase_bar = "\r\033[K";

// A line that wraps cannot be erased.
std::size_t usable_columns() {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return (size.ws_col > 0 ? size.ws_col : 80) - 1;
}

}  // namespace

std::string roughly(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 100 * 60) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

ProgressBar::ProgressBar()
    : on_terminal_(isatty(STDERR_FILENO) == 1),
      next_drawing_(Clock::now() + before_first_drawing) {}

void ProgressBar::show(const Tally& tally) {
  if (!on_terminal_ || Clock::now() < next_drawing_) return;
  next_drawing_ = Clock::now() + between_drawings;
  shown_ = true;
  write_error(fmt::format("{}{}", erase_bar, line_for(tally).substr(0, usable_columns())));
}

void ProgressBar::clear() {
  if (shown_) write_error(erase_bar);
  shown_ = false;
}

void ProgressBar::write_above(std::string_view lines) const {
  write_error(fmt::format("{}{}", on_terminal_ ? erase_bar : "", lines));
}

std::string ProgressBar::line_for(const Tally& tally) const {
  constexpr std::size_t width = 24;
  const std::string filled(width * tally.answered / std::max<std::size_t>(tally.points, 1), '#');
  std::string line =
      fmt::format("{}: [{:-<{}}] {}/{}", title_, filled, width, tally.answered, tally.points);
  if (tally.failed > 0) line += fmt::format(", {} failed", tally.failed);
  if (tally.answered == tally.reused) return line;

  const std::chrono::duration<double> spent = Clock::now() - round_started_;
  const double each = spent.count() / static_cast<double>(tally.answered - tally.reused);
  const auto left = static_cast<double>(tally.points - tally.answered);
  return line + fmt::format(", about {} left", roughly(each * left));
}

}  // namespace tutti::tools

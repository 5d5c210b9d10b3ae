#include "observe/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/output.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace tutti::observe {
namespace {

constexpr double quiet_seconds = 2;
constexpr std::string_view erase_line = "\r\033[K";

}  // namespace

Progress::Progress(const kernel::Kernel& kernel, double now)
    : kernel_(kernel), on_terminal_(isatty(STDERR_FILENO) == 1), started_(now), updated_(now) {}

void Progress::update(double now) {
  if (!on_terminal_ || now <= updated_) return;
  const std::uint64_t messages = kernel_.traffic().messages;
  const auto rate = static_cast<std::uint64_t>((messages - messages_) / (now - updated_));
  messages_ = messages;
  updated_ = now;
  if (now - started_ < quiet_seconds) return;

  shown_ = true;
  write_error(fmt::format("{}tutti: {} simulated, {}, {} a second\r", erase_line,
                          show_time(kernel_.now()), counted(messages, "message"),
                          show_count(rate)));
}

void Progress::clear() {
  if (shown_) write_error(erase_line);
  shown_ = false;
}

}  // namespace tutti::observe

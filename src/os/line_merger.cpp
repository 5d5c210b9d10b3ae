#include "os/line_merger.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "os/real.hpp"

namespace tutti::os {
namespace {

constexpr std::size_t batch_size = 8 << 10;
constexpr std::size_t longest_line = 16 << 20;

}  // namespace

void LineMerger::add(int rank, std::string_view text) {
  const std::string tagged = tagged_ ? with_tags(rank, text) : "";
  if (tagged_) text = tagged;

  // A progress bar ends its lines with a carriage return alone.
  if (const std::size_t last = text.find_last_of("\n\r"); last != std::string_view::npos) {
    release(rank);
    ready_ += text.substr(0, last + 1);
    text.remove_prefix(last + 1);
  }
  if (!text.empty() && (unfinished_[rank] += text).size() > longest_line) release(rank);
  if (ready_.size() >= batch_size) flush();
}

std::string LineMerger::with_tags(int rank, std::string_view text) {
  const std::string tag = "[" + std::to_string(rank) + "] ";
  char& last = last_written_.try_emplace(rank, '\n').first->second;
  std::string tagged;
  for (const char next : text) {
    if (last == '\n' || (last == '\r' && next != '\n')) tagged += tag;
    tagged += last = next;
  }
  return tagged;
}

void LineMerger::flush() {
  if (!write_all(descriptor_, ready_)) lost_output_error = errno;
  ready_.clear();
}

void LineMerger::release(int rank) {
  if (const auto line = unfinished_.extract(rank)) ready_ += line.mapped();
}

void LineMerger::finish(bool end_lines) {
  for (const auto& [rank, line] : unfinished_)
    ready_.append(line).append(end_lines || tagged_ ? "\n" : "");
  unfinished_.clear();
  flush();
}

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = TUTTI_REAL(write)(descriptor, text.data(), text.size());
    if (written < 0 && errno == EAGAIN) {  // another process has made the pipe non-blocking
      pollfd room{.fd = descriptor, .events = POLLOUT};
      TUTTI_REAL(poll)(&room, 1, -1);
    } else if (written < 0 && errno != EINTR) {
      return false;
    }
    if (written > 0) text.remove_prefix(written);
  }
  return true;
}

}  // namespace tutti::os

#pragma once

#include <fmt/core.h>

#include <iterator>
#include <string>
#include <string_view>

#include "base/output.hpp"

namespace tutti {

// An output file that is too long to keep in memory. It grows without a name, so that nothing is
// left if the process ends early.
class Spool {
 public:
  // Throws InputError.
  explicit Spool(const std::string& path);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  // A failure is reported by `publish`.
  void append(std::string_view text);

  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(buffer_), format, std::forward<Args>(args)...);
    flush_if_full();
  }

  // Throws InputError.
  void publish();

  // Instead, for whoever makes the file from what has been appended. Throws InputError.
  int descriptor();

 private:
  void flush_if_full();
  void flush();
  void check() const;

  std::string name_;
  OutputFile file_;
  int descriptor_;
  int failure_ = 0;
  std::size_t flushed_ = 0;
  std::string buffer_;
};

}  // namespace tutti

#pragma once

#include <string>
#include <string_view>

namespace tutti::trace {

// An open regular file. Throws InputError.
class TraceFile {
 public:
  explicit TraceFile(const std::string& path);

  // It takes the descriptor over, and `path` is only for messages.
  TraceFile(std::string path, int descriptor);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  std::size_t size() const { return size_; }

  // Appends at most so many bytes, and gives their number.
  std::size_t read(std::size_t offset, std::size_t bytes, std::string& text) const;

  // All of it, for as long as this object lives. Pages are read when they are touched.
  std::string_view map();

  // Says that so many mapped bytes have been read. Now and then all pages are given back.
  void count_as_read(std::size_t bytes);

 private:
  [[noreturn]] void fail() const;

  const std::string path_;
  int descriptor_;
  std::size_t size_ = 0;
  void* mapping_ = nullptr;
  std::size_t touched_ = 0;
};

}  // namespace tutti::trace

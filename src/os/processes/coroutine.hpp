#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>

namespace tutti::os {

// Runs a function that can stop halfway, on a small stack of its own.
class Coroutine {
 public:
  explicit Coroutine(std::function<void()> body);
  Coroutine(const Coroutine&) = delete;
  Coroutine& operator=(const Coroutine&) = delete;

  // Goes on from where the body yielded, or else runs it anew. True if it came to its end. What it
  // throws comes out here.
  bool resume();

  // From the body.
  void yield();

 private:
  void prepare();  // late, since many are never used
  [[noreturn]] void run();

  std::function<void()> body_;
  std::unique_ptr<std::byte[]> stack_;
  void* other_side_;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace tutti::os

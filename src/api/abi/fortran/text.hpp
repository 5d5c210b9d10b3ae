#pragma once

// Fortran's strings have a length, which is passed apart, and are filled up with blanks.

#include <cstddef>
#include <string>

namespace tutti::fortran {

enum class Trim { end, both_ends };

class TextIn {
 public:
  TextIn(const char* text, std::size_t length, Trim trim);
  operator const char*() const { return text_.c_str(); }

 private:
  std::string text_;
};

// Has room for any result. What does not fit in the program's string is cut off.
class TextOut {
 public:
  TextOut(char* place, std::size_t length);
  ~TextOut();
  operator char*() { return text_.data(); }

 private:
  char* place_;
  std::size_t length_;
  std::string text_;
};

// A length that goes in and out, and counts the final zero in C. Zero asks for the length alone.
class TextLength {
 public:
  explicit TextLength(int* place);
  ~TextLength();
  operator int*() { return &length_; }

 private:
  int* place_;
  int length_;
};

}  // namespace tutti::fortran

#pragma once

// Fortran's strings have a length, which is passed apart, and are filled up with blanks.

#include <mpi.h>

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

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

// The arrays of strings that spawning takes. They are read only at the root of the communicator.
class TextLists {
 public:
  // One list of so many.
  static TextLists commands(const char* texts, std::size_t length, int root, MPI_Comm comm,
                            int count);

  // So many lists, side by side. Each ends with a blank string.
  static TextLists arguments(const char* texts, std::size_t length, int root, MPI_Comm comm,
                             int count);

  char*** get();

 private:
  void add(const char* text, std::size_t length);

  std::deque<std::string> texts_;
  std::vector<std::vector<char*>> lists_;
  std::vector<char**> starts_;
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

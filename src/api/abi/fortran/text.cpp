#include "fortran/text.hpp"

#include <mpi.h>

#include <algorithm>
#include <climits>
#include <cstring>

namespace tutti::fortran {

TextIn::TextIn(const char* text, std::size_t length, Trim trim) : text_(text, length) {
  text_.erase(text_.find_last_not_of(' ') + 1);
  if (trim == Trim::both_ends) text_.erase(0, text_.find_first_not_of(' '));
}

// It starts as the program's string, which so stays as it is if the call has no result.
TextOut::TextOut(char* place, std::size_t length)
    : place_(place), length_(length), text_(place, length) {
  text_.resize(std::max<std::size_t>(length, MPI_MAX_LIBRARY_VERSION_STRING));
}

TextOut::~TextOut() {
  const std::size_t used = strnlen(text_.data(), length_);
  std::fill(std::copy_n(text_.data(), used, place_), place_ + length_, ' ');
}

TextLength::TextLength(int* place)
    : place_(place), length_(*place > 0 && *place < INT_MAX ? *place + 1 : *place) {}

TextLength::~TextLength() {
  if (length_ > 0 && length_ < INT_MAX) *place_ = length_ - 1;
}

}  // namespace tutti::fortran

#include "fortran/text.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

namespace tutti::fortran {
namespace {

bool is_root(int root, MPI_Comm comm) {
  int rank = 0;
  return PMPI_Comm_rank(comm, &rank) == MPI_SUCCESS && rank == root;
}

}  // namespace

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

TextLists TextLists::commands(const char* texts, std::size_t length, int root, MPI_Comm comm,
                              int count) {
  TextLists result;
  result.lists_.emplace_back();
  for (int index = 0; index < count && is_root(root, comm); ++index)
    result.add(texts + index * length, length);
  return result;
}

// MPI_ARGV_NULL and MPI_ARGVS_NULL are a single zero.
TextLists TextLists::arguments(const char* texts, std::size_t length, int root, MPI_Comm comm,
                               int count) {
  TextLists result;
  for (int list = 0; list < count && is_root(root, comm); ++list) {
    result.lists_.emplace_back();
    for (const char* text = texts + list * length;
         *texts != '\0' && std::string_view(text, length).find_first_not_of(' ') < length;
         text += count * length)
      result.add(text, length);
  }
  return result;
}

void TextLists::add(const char* text, std::size_t length) {
  lists_.back().push_back(texts_.emplace_back(TextIn(text, length, Trim::both_ends)).data());
}

char*** TextLists::get() {
  for (std::vector<char*>& list : lists_) {
    list.push_back(nullptr);
    starts_.push_back(list.data());
  }
  starts_.push_back(nullptr);
  return starts_.data();
}

TextLength::TextLength(int* place)
    : place_(place), length_(*place > 0 && *place < INT_MAX ? *place + 1 : *place) {}

TextLength::~TextLength() {
  if (length_ > 0 && length_ < INT_MAX) *place_ = length_ - 1;
}

}  // namespace tutti::fortran

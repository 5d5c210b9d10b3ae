#pragma once

// Arguments as libmpi wants them. Each class is a temporary of one call, and writes back what the
// call may have changed.

#include <array>

#include "translated/target.hpp"

namespace tutti::translated {

// Room for the translations of a program's array. Most have one element.
template <class Outer, class InnerValue>
class Translated {
 public:
  Translated(const Translated&) = delete;
  Translated& operator=(const Translated&) = delete;

  // Null stays null, so that libmpi says what is wrong with it.
  InnerValue* get() const { return places_ == nullptr ? nullptr : values_; }

 protected:
  Translated(Outer* places, MPI_Count length)
      : places_(places),
        length_(places != nullptr && length > 0 ? length : 0),
        values_(length_ <= few ? few_ : new InnerValue[length_]) {}
  ~Translated() {
    if (length_ > few) delete[] values_;
  }

  void for_each(auto visit) const {
    for (MPI_Count at = 0; at < length_; ++at)
      visit(places_[at], values_[at]);
  }

 private:
  static constexpr MPI_Count few = 4;

  Outer* places_;
  MPI_Count length_;
  InnerValue few_[few];
  InnerValue* values_;
};

template <class Handle>
class Handles : public Translated<Handle, Inner<std::remove_const_t<Handle>>> {
 public:
  Handles(Handle* places, MPI_Count length) : Handles::Translated(places, length) {
    this->for_each([](Handle& place, auto& value) { value = inner(place); });
  }
  ~Handles() {
    if constexpr (!std::is_const_v<Handle>)
      this->for_each([](Handle& place, auto value) { place = outer<Handle>(value); });
  }
};

template <class Status>
class Statuses : public Translated<Status, InnerStatus> {
 public:
  Statuses(Status* places, MPI_Count length) : Statuses::Translated(places, length) {
    this->for_each([](Status& place, InnerStatus& value) {
      value = std::is_const_v<Status> ? inner_status(place) : inner_status_to_fill(place);
    });
  }
  ~Statuses() {
    if constexpr (!std::is_const_v<Status>) this->for_each(fill_status);
  }
};

template <class Constants, class Int>
class Numbers : public Translated<Int, int> {
 public:
  Numbers(Constants constants, Int* places, MPI_Count length)
      : Numbers::Translated(places, length), constants_(constants) {
    this->for_each([this](int place, int& value) { value = constants_.inner(place); });
  }
  ~Numbers() {
    if constexpr (!std::is_const_v<Int>)
      this->for_each([this](int& place, int value) { place = constants_.outer(value); });
  }

 private:
  Constants constants_;
};

// Where a program wants text, and has less room for it than MPICH's programs have.
class ShorterText {
 public:
  ShorterText(char* place, int room, int* length = nullptr);
  ~ShorterText();

  char* get() { return place_ == nullptr ? nullptr : text_.data(); }

 private:
  char* place_;
  int room_;
  int* length_;
  std::array<char, inner_longest_text> text_;
};

const void* in_place(const void* buffer);
void* in_place(void* buffer);
void* attached(void* buffer);

// Where a program wants the address of the buffer that it detaches.
class Detached {
 public:
  explicit Detached(void* place) : place_(static_cast<void**>(place)) {}
  ~Detached();  // NOLINT(performance-trivially-destructible): it has work in some ABIs

  void* get() const { return place_; }

 private:
  void** place_;
};

int* weights_for(const int* weights);
MPI_Offset displacement(MPI_Offset offset);
MPI_T_pvar_handle pvar_handle(MPI_T_pvar_handle handle);

}  // namespace tutti::translated

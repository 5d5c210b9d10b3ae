#pragma once

// Arguments as libmpi wants them. Each class is a temporary of one call, and writes back what the
// call may have changed.

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "standard/target.hpp"

namespace tutti::standard {

template <class Outer, class InnerValue>
class Translated {
 public:
  // Null stays null, so that libmpi says what is wrong with it.
  InnerValue* get() { return places_.data() == nullptr ? nullptr : values_.data(); }

 protected:
  Translated(Outer* places, MPI_Count length)
      : places_(places, places ? std::max<MPI_Count>(length, 0) : 0), values_(places_.size()) {}

  void load(auto translate) { std::ranges::transform(places_, values_.begin(), translate); }

  void store(auto translate) {
    if constexpr (!std::is_const_v<Outer>)
      std::ranges::transform(values_, places_.begin(), translate);
  }

 private:
  std::span<Outer> places_;
  boost::container::small_vector<InnerValue, 2> values_;
};

template <class Handle>
class Handles : public Translated<Handle, Inner<std::remove_const_t<Handle>>> {
 public:
  Handles(Handle* places, MPI_Count length) : Handles::Translated(places, length) {
    this->load(inner<std::remove_const_t<Handle>>);
  }
  ~Handles() { this->store(outer<std::remove_const_t<Handle>>); }
};

template <class Status>
class Statuses : public Translated<Status, InnerStatus> {
 public:
  Statuses(Status* places, MPI_Count length) : Statuses::Translated(places, length) {
    this->load(inner_status);
  }
  ~Statuses() { this->store(outer_status); }
};

template <class Constants, class Int>
class Numbers : public Translated<Int, int> {
 public:
  Numbers(Constants constants, Int* places, MPI_Count length)
      : Numbers::Translated(places, length), constants_(constants) {
    this->load([this](int value) { return constants_.inner(value); });
  }
  ~Numbers() {
    this->store([this](int value) { return constants_.outer(value); });
  }

 private:
  Constants constants_;
};

template <class Void>
Void* in_place(Void* buffer) {
  return buffer == MPI_IN_PLACE ? reinterpret_cast<Void*>(inner_in_place) : buffer;
}

inline void* attached(void* buffer) {
  return buffer == MPI_BUFFER_AUTOMATIC ? reinterpret_cast<void*>(inner_buffer_automatic) : buffer;
}

// Where a program wants the address of the buffer that it detaches.
class Detached {
 public:
  explicit Detached(void* place) : place_(static_cast<void**>(place)) {}
  ~Detached() {
    if (place_ && *place_ == attached(MPI_BUFFER_AUTOMATIC)) *place_ = MPI_BUFFER_AUTOMATIC;
  }

  void* get() const { return place_; }

 private:
  void** place_;
};

template <class Int>
Int* weights_for(Int* weights) {
  if (weights == MPI_UNWEIGHTED) return *static_cast<int**>(Target("MPI_UNWEIGHTED").address);
  if (weights == MPI_WEIGHTS_EMPTY) return *static_cast<int**>(Target("MPI_WEIGHTS_EMPTY").address);
  return weights;
}

inline MPI_Offset displacement(MPI_Offset offset) {
  return offset == MPI_DISPLACEMENT_CURRENT ? inner_displacement_current : offset;
}

inline MPI_T_pvar_handle pvar_handle(MPI_T_pvar_handle handle) {
  if (handle != MPI_T_PVAR_ALL_HANDLES) return handle;
  return *static_cast<MPI_T_pvar_handle*>(Target("MPI_T_PVAR_ALL_HANDLES").address);
}

}  // namespace tutti::standard

#pragma once

#include <atomic>

#include "translated/values.hpp"

namespace tutti::translated {

// A function or variable of libmpi. It is found by name, since this library's own has that name.
class Target {
 public:
  constexpr Target(const char* name) : name_(name) {}

  void* address() const;

 private:
  const char* name_;
  mutable std::atomic<void*> address_ = nullptr;
};

template <class Result, class... Arguments>
Result call_for(const Target& target, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(target.address())(arguments...);
}

template <class... Arguments>
int call(const Target& target, Arguments... arguments) {
  const int code = reinterpret_cast<int (*)(Arguments...)>(target.address())(arguments...);
  return code == MPI_SUCCESS ? code : errors.outer(code);
}

}  // namespace tutti::translated

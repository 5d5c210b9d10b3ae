#pragma once

#include "standard/values.hpp"

namespace tutti::standard {

// A function or variable of libmpi, found by name.
struct Target {
  Target(const char* name);

  void* address;
};

template <class Result, class... Arguments>
Result call_for(Target target, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(target.address)(arguments...);
}

template <class... Arguments>
int call(Target target, Arguments... arguments) {
  const int code = call_for<int>(target, arguments...);
  return code == MPI_SUCCESS ? code : errors.outer(code);
}

}  // namespace tutti::standard

#pragma once

#include <fmt/core.h>

#include <string>

#include "nccl_functions.hpp"

namespace tutti::nccl {

// The call in progress returns the code, and the user is warned with the text.
struct Error {
  ncclResult_t code;
  std::string text;
};

template <class... Args>
[[noreturn]] void fail(ncclResult_t code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error{code, fmt::format(format, std::forward<Args>(args)...)};
}

template <class T>
T& given(T* pointer, std::string_view name) {
  if (pointer == nullptr) fail(ncclInvalidArgument, "'{}' is null", name);
  return *pointer;
}

}  // namespace tutti::nccl

#pragma once

#include <optional>

#include "api/mpi/error.hpp"

namespace tutti::mpi::oracle {

template <typename Action>
std::optional<ErrorClass> error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.error_class();
  }
  return std::nullopt;
}

}  // namespace tutti::mpi::oracle

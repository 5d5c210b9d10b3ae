#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace tutti::mpi {

// Each is MPI_ERR_ followed by its name in capitals.
enum class ErrorClass : std::uint8_t {
  access,
  amode,
  arg,
  assertion,  // MPI_ERR_ASSERT
  bad_file,
  base,
  buffer,
  comm,
  conversion,
  count,
  dims,
  disp,
  dup_datarep,
  file,
  file_exists,
  file_in_use,
  group,
  info,
  info_key,
  info_nokey,
  info_value,
  intern,
  io,
  keyval,
  locktype,
  name,
  no_mem,
  no_space,
  no_such_file,
  not_same,
  op,
  other,
  port,
  quota,
  rank,
  read_only,
  request,
  rma_attach,
  rma_flavor,
  rma_range,
  rma_shared,
  rma_sync,
  root,
  service,
  spawn,
  session,
  size,
  tag,
  topology,
  truncate,
  type,
  unsupported_datarep,
  unsupported_operation,
  value_too_large,
  win,
};

// A program has broken one of MPI's rules. The message gives the value and what would be right;
// the function and the rank are added later.
class Error : public std::runtime_error {
 public:
  Error(ErrorClass error_class, const std::string& message)
      : std::runtime_error(message), error_class_(error_class) {}

  ErrorClass error_class() const { return error_class_; }

 private:
  ErrorClass error_class_;
};

[[noreturn]] void throw_error(ErrorClass error_class, fmt::string_view format,
                              fmt::format_args args);

// Throws an Error. It is out of line, so that a check adds nothing to its caller's stack frame.
template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void fail(ErrorClass error_class, const char* format,
                                                 Args... args) {
  throw_error(error_class, format, fmt::make_format_args(args...));
}

}  // namespace tutti::mpi

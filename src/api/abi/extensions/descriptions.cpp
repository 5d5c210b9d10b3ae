#include "api/abi/extensions/descriptions.hpp"

#include <algorithm>

#include "api/abi/arguments.hpp"
#include "base/text.hpp"

namespace tutti::abi {

mpi::Info describe_abi() {
  mpi::Info info;
  for (const char* key : {"mpi_aint_size", "mpi_count_size", "mpi_offset_size"})
    info.set(key, "8");
  return info;
}

mpi::Info describe_fortran() {
  mpi::Info info;
  for (const char* key : {"mpi_logical_size", "mpi_integer_size", "mpi_real_size"})
    info.set(key, "4");
  info.set("mpi_double_precision_size", "8");
  const auto say = [&](std::string_view types, const char* answer) {
    for (const std::string_view type : words(types))
      info.set(fmt::format("mpi_{}_supported", type), answer);
  };
  say("logical1 logical2 logical4 logical8 integer1 integer2 integer4 integer8 real2 real4 real8 "
      "real16 complex8 complex16 complex32 double_complex",
      "true");
  say("logical16 integer16 complex4", "false");
  return info;
}

void give_booleans(int size, void* true_value, void* false_value) {
  if (size < 1) mpi::fail(mpi::ErrorClass::arg, "logical_size is {}: it must be positive", size);
  const std::span truth = to_array(static_cast<char*>(true_value), "logical_true", size);
  std::ranges::fill(to_array(static_cast<char*>(false_value), "logical_false", size), 0);
  std::ranges::fill(truth, 0);
  truth.front() = 1;
}

std::string in_hexadecimal(std::span<const unsigned char> bytes) {
  std::string text;
  for (const unsigned char byte : bytes)
    text += fmt::format("{:02X}", byte);
  return text;
}

}  // namespace tutti::abi

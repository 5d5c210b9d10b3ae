#include "observe/traces/chakra/chakra.hpp"

#include "base/input_error.hpp"
#include "input_file.hpp"

using namespace tutti;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    chakra::read_trace(fuzz::input_file(bytes, size), 4);
  } catch (const InputError&) {
  }
  return 0;
}

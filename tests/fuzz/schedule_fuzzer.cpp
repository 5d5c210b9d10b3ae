#include "base/input_error.hpp"
#include "coll/stored/formats/formats.hpp"
#include "input_file.hpp"

using namespace tutti;
using namespace tutti::coll::stored;

// The input is read in each format. What one accepts must keep its steps in Tutti's own.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  for (const auto read : {read_native, read_msccl, read_goal}) {
    std::string text;
    try {
      const StoredSchedule schedule = read("input", {reinterpret_cast<const char*>(bytes), size});
      text = write_native(schedule);
      write_msccl(schedule);
    } catch (const InputError&) {
    }
    if (!text.empty()) fuzz::require(write_native(read_native("input", text)) == text);
  }
  return 0;
}

#include "base/input_error.hpp"
#include "coll/selectors/selector.hpp"
#include "input_file.hpp"

using namespace tutti;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const coll::Library library;
  try {
    const auto selector = coll::Selector::open(library, fuzz::input_file(bytes, size));
    for (const coll::Collective collective : coll::all_collectives()) {
      for (const coll::Rule& rule : selector->rules(collective))
        fuzz::require(rule.choice.algorithm != nullptr);
    }
  } catch (const InputError&) {
  }
  return 0;
}

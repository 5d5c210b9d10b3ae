#include "api/abi/caller.hpp"

#include <algorithm>
#include <vector>

#include "base/abis.hpp"
#include "base/code/loaded_code.hpp"

namespace tutti::abi {
namespace {

std::vector<LoadedCode> find_wrappers() {
  std::vector<LoadedCode> found;
  for (const Abi& each : abis) {
    for (const char* name : {each.library, each.fortran_library}) {
      if (name == nullptr || name == mpich_abi.library) continue;
      const std::optional<LoadedCode> code = code_named(name);
      if (code && code->is_tuttis()) found.push_back(*code);
    }
  }
  return found;
}

// Never destroyed: MPI_Finalize may be called by an exit handler.
const std::vector<LoadedCode>& wrappers = *new std::vector(find_wrappers());

}  // namespace

const bool has_wrappers = !wrappers.empty();

kernel::Address return_address_past_wrappers(const StackFrame* frame) {
  const auto holds_caller = [&](const LoadedCode& code) {
    return code.holds(frame->return_address);
  };
  while (std::ranges::any_of(wrappers, holds_caller))
    frame = frame->caller;
  return frame->return_address;
}

}  // namespace tutti::abi

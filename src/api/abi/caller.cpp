#include "api/abi/caller.hpp"

#include "base/code/loaded_code.hpp"

namespace tutti::abi {
namespace {

LoadedCode find_wrapper(std::string_view file_name) {
  const std::optional<LoadedCode> code = code_named(file_name);
  return code && code->is_tuttis() ? *code : LoadedCode();
}

const LoadedCode fortran_wrapper = find_wrapper("libmpifort.so.12");
const LoadedCode standard_wrapper = find_wrapper("libmpi_abi.so.1");

}  // namespace

const bool has_wrappers = !fortran_wrapper.name.empty() || !standard_wrapper.name.empty();

kernel::Address return_address_past_wrappers(const StackFrame* frame) {
  while (fortran_wrapper.holds(frame->return_address) ||
         standard_wrapper.holds(frame->return_address))
    frame = frame->caller;
  return frame->return_address;
}

}  // namespace tutti::abi

#pragma once

#include "kernel/vocabulary.hpp"

namespace tutti::abi {

// The start of a function's frame, if it keeps a frame pointer.
struct StackFrame {
  const StackFrame* caller;
  kernel::Address return_address;
};

// Whether the program has started with one of Tutti's libraries for Fortran or another ABI.
extern const bool has_wrappers;

// They are compiled with frame pointers, so that their frames can be stepped over.
kernel::Address return_address_past_wrappers(const StackFrame* frame);

// Where the program goes on after the binding that has this frame.
inline kernel::Address return_address_in_program(const void* frame) {
  const auto* const own = static_cast<const StackFrame*>(frame);
  if (has_wrappers) [[unlikely]]
    return return_address_past_wrappers(own);
  return own->return_address;
}

}  // namespace tutti::abi

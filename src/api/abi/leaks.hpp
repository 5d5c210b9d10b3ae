#pragma once

// A strict run keeps the call that made each handle, and names those that are never freed.

#include <cstdint>

#include "api/abi/call.hpp"

namespace tutti::abi {

// `noun` is such as "a datatype", and `frame` is the binding's.
void note_handle(int handle, const char* noun, std::uint32_t row, const void* frame);
void forget_handle(int handle);

// Does nothing while MPI is still open.
void report_leaks();

}  // namespace tutti::abi

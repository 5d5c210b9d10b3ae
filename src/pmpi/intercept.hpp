#pragma once

// Takes a real program's calls of an MPI function, in a library that tutti_interceptor() builds:
//
//   TUTTI_INTERCEPT(Wait)(Handles request, Statuses status) {
//     return real.MPI_Wait(request, status);
//   }
//
// It stands for PMPI_Wait as well as MPI_Wait, since the libraries' Fortran bindings call that. So
// C and all three Fortran interfaces come here, with C's handles and constants. The calls that the
// library makes itself, as for files, do not. A profiler of the program's stays in front, and its
// own calls come here. `real` is filled before the first call.

#include <type_traits>

#include "pmpi/library.hpp"

#define TUTTI_INTERCEPT(name)                                                                    \
  extern "C" [[gnu::used,                                                                        \
               gnu::visibility(                                                                  \
                   "hidden")]] std::remove_pointer_t<decltype(tutti::pmpi::Library::MPI_##name)> \
      tutti_##name;                                                                              \
  TUTTI_ENTRY_POINTS("MPI_" #name, "tutti_" #name)                                               \
  extern "C" int tutti_##name

// Open MPI 4 has this one as MPIX_name.
#define TUTTI_INTERCEPT_EXTENSION(name) TUTTI_ENTRY_POINTS("MPIX_" #name, "tutti_" #name)

// Both jump through an Entry, which at first leads to tutti_resolve_and_jump; see intercept.cpp.
#define TUTTI_ENTRY_POINTS(name, interceptor)            \
  asm(".pushsection .text\n"                             \
      ".globl " name ", P" name                          \
      "\n"                                               \
      ".type " name                                      \
      ", @function\n"                                    \
      ".type P" name ", @function\n" name                \
      ":\n"                                              \
      "  lea 1f(%rip), %r11\n"                           \
      "  jmp *(%r11)\n"                                  \
      "P" name                                           \
      ":\n"                                              \
      "  lea 1f(%rip), %r11\n"                           \
      "  jmp tutti_enter_by_caller\n"                    \
      ".section .data\n"                                 \
      ".balign 8\n"                                      \
      "1: .quad tutti_resolve_and_jump, 0, " interceptor \
      ", 2f\n"                                           \
      ".section .rodata\n"                               \
      "2: .asciz \"P" name                               \
      "\"\n"                                             \
      ".popsection");

namespace tutti::pmpi {

// Says why, and ends the process, and the job too if MPI has been started.
[[noreturn]] void end_job(std::string_view reason);

}  // namespace tutti::pmpi

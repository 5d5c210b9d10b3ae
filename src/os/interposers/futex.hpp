#pragma once

#include <array>

namespace tutti::os {

using SystemCallArguments = std::array<long, 6>;

// Linux's own result: an error is a negative number.
inline long call_linux(long number, const SystemCallArguments& arguments) {
  asm volatile("mov %4, %%r10; mov %5, %%r8; mov %6, %%r9; syscall"
               : "+a"(number)
               : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(arguments[3]),
                 "r"(arguments[4]), "r"(arguments[5])
               : "rcx", "r8", "r9", "r10", "r11", "memory");
  return number;
}

// The same for a rank's call of `futex`, whose waits follow simulated time.
long call_futex(const SystemCallArguments& arguments);

}  // namespace tutti::os

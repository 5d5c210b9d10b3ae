#pragma once

// The program's own libstdc++, if it has one. Tutti is linked with another, hidden copy.

#include <cstdio>

namespace tutti::os {

// Constructs std::cout and its kin. The library does that only once, so it must happen before
// each rank gets its copy of them.
void construct_cpp_streams();

// From GCC 13 on, the streams exist before Tutti starts, and hold the FILEs of that time.
void reconnect_cpp_streams(std::FILE* from, std::FILE* to);

// A thread's exceptions, as the Itanium C++ ABI lays them out.
struct Exceptions {
  void* caught = nullptr;
  unsigned uncaught = 0;
};

// Those of Tutti's copy of the library, and of the program's. A C program has only the former.
Exceptions& own_exceptions();
Exceptions& program_exceptions();

}  // namespace tutti::os

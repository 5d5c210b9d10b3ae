#pragma once

#include <cstdint>
#include <string>

namespace tutti {

// What is known of an instruction. Each text is empty if the program's files do not say.
struct SourcePlace {
  std::string function;
  std::string file;  // of the source, as its compiler was given it
  int line = 0;
  std::string module;        // the executable or library
  std::uint64_t offset = 0;  // in the module, as addr2line takes it
};

// "solve (heat.c:42)", or without debugging information "solve (heat+0x11c9)". Empty if nothing is
// known.
std::string to_text(const SourcePlace& place);

}  // namespace tutti

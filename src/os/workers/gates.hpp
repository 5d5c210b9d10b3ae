#pragma once

// Each function that the program takes from a shared library has a gate in front of it, at which a
// rank that is away comes home. Only those that are known to keep no state go without.

#include <cstdint>
#include <string_view>

namespace tutti::os {

// What to bind an import to, in place of `function`. That is the function itself if it needs no
// gate.
std::uint64_t gate_for(std::string_view name, std::uint64_t function);

// False once the gates have run out.
bool has_all_gates();

// The call that has its return address there will return through `tutti_set_out`, unless it is
// undone. A gate undoes it too.
void divert_return(std::uint64_t* call);
void undo_diversion();

// Gives a diverted return address as it was.
std::uint64_t undiverted(std::uint64_t return_address);

}  // namespace tutti::os

// The program goes on when this returns.
extern "C" void tutti_set_out();

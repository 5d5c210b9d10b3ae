#pragma once

namespace tutti::os {

// The physical cores that this process may use, within its container's quota. Two threads of one
// core would only spoil each other's timings.
int physical_cores();

}  // namespace tutti::os

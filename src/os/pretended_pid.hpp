#pragma once

namespace tutti::os {

// Set once a program has been given this number in place of its process id. A signal that a rank
// sends to it is meant for the rank itself, and must not reach a stranger.
inline int (*pretended_pid)() = nullptr;

}  // namespace tutti::os

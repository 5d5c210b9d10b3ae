#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace tutti::os {

// A rank that computes without end, waiting to be killed, would keep the others from ever running.
// So once this thread has computed for a second or two in one turn, the rank sleeps for no time,
// which charges that computation. It is interrupted only in its own code, and only on a fiber.
//
// Both functions are called from a signal handler, after each second of computation that ends while
// a rank runs. `turn` gives a number that changes from turn to turn, or nothing if the rank must
// not be interrupted now. Without it, no rank ever is.
void interrupt_long_computation(std::function<void()> each_second,
                                std::function<std::optional<std::uint64_t>()> turn = {});

}  // namespace tutti::os

#pragma once

// Numbers as people read them.

#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace tutti::observe {

std::string show_time(sim::Time time);                               // "1.25 ms"
std::string show_bytes(std::uint64_t bytes);                         // "3.5 MiB"
std::string show_count(std::uint64_t count);                         // "1,048,576"
std::string show_count(std::uint64_t count, std::string_view noun);  // "1 rank", "2 ranks"

}  // namespace tutti::observe

#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "kernel/protocol.hpp"

// The values of SMPI's options. The parsers throw InputError, and their caller adds the place.
namespace tutti::smpi {

using FactorsBySize = std::map<std::uint64_t, double>;

bool parse_switch(std::string_view text);
std::uint64_t parse_count(std::string_view text);

// "SIZE:FACTOR;...", or one factor for all sizes.
FactorsBySize parse_factors(std::string_view text);

// "SIZE:SECONDS:SECONDS_PER_BYTE;...". Empty if it is all zeros.
kernel::CallCost parse_call_cost(std::string_view text);

}  // namespace tutti::smpi

#pragma once

#include <string>
#include <string_view>

// Numbers with SimGrid's units, such as "12.5GBps". A bare number is in the base unit. None may be
// negative. The parsers throw InputError, and their caller adds the place and the value.
namespace tutti::machine {

double parse_bandwidth(std::string_view text);  // bytes per second
double parse_latency(std::string_view text);    // seconds
double parse_duration(std::string_view text);   // seconds, of any length
double parse_speed(std::string_view text);      // flop/s

std::string format_bandwidth(double bytes_per_second);
std::string format_speed(double flops);
std::string format_latency(double seconds);

}  // namespace tutti::machine

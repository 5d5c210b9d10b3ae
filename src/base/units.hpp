#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.hpp"

// Numbers with units, such as "12.5GBps". A bare number is in the base unit. None may be negative.
// The parsers throw InputError, and their caller adds the place and the value.
namespace tutti {

double parse_bandwidth(std::string_view text);    // bytes per second
double parse_latency(std::string_view text);      // seconds
double parse_duration(std::string_view text);     // seconds, of any length
double parse_speed(std::string_view text);        // flop/s
std::int64_t parse_bytes(std::string_view text);  // "1000", "8KiB", "2MB"

std::string format_bandwidth(double bytes_per_second);
std::string format_speed(double flops);
std::string format_latency(double seconds);
std::string format_bytes(std::int64_t bytes);  // The shortest exact form: "1000", "8KiB".

// Rounded for people to read.
std::string show_time(sim::Time time, int digits = 7);  // "1.25 ms"
std::string show_energy(double joules, int digits);     // "3.6 kJ"
std::string show_bytes(std::uint64_t bytes);            // "3.5 MiB"
std::string show_count(std::uint64_t count);            // "1,048,576"

}  // namespace tutti

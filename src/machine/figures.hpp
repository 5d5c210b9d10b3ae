#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The figures of a TOML platform. Quantities must have their units. All throw InputError.
namespace tutti::machine {

double to_bandwidth(std::string_view text);  // above zero
double to_latency(std::string_view text);
double to_speed(std::string_view text);  // above zero
double to_watts(std::string_view text);

// The reverse, to 15 digits.
std::string bandwidth_text(double bytes_per_second);
std::string latency_text(double seconds);
std::string speed_text(double flops);
std::string power_text(double watts);

std::uint32_t to_count(std::string_view text);  // from 1 to max_hosts
std::uint64_t to_seed(std::string_view text);
double to_factor(std::string_view text);  // "2", "2x" or "200%"
double to_share(std::string_view text);   // "0.3" or "30%"; below 1

}  // namespace tutti::machine

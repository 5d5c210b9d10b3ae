#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace tutti::os {

// The lowest limit on memory of a process's control group and of those above it, in version 1 or 2.
// `process` is its folder in /proc.
std::optional<std::uint64_t> control_group_limit(
    const std::filesystem::path& process = "/proc/self");

}  // namespace tutti::os

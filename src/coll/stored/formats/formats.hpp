#pragma once

// A reader gives a schedule that has been proved, or throws InputError.

#include "coll/stored/files.hpp"

namespace tutti::coll::stored {

inline constexpr std::string_view native_mark = "tutti-schedule";

StoredSchedule read_native(const std::string& path, std::string_view text);
StoredSchedule read_msccl(const std::string& path, std::string_view text);
StoredSchedule read_goal(const std::string& path, std::string_view text);

std::string write_native(const StoredSchedule& schedule);
Written write_msccl(const StoredSchedule& schedule);
std::string write_goal(const StoredSchedule& schedule);

// As an algorithm's name: in lower case, and with '_' for all but letters and digits.
std::string name_from(std::string_view text);
std::string name_of_file(std::string_view path);

}  // namespace tutti::coll::stored

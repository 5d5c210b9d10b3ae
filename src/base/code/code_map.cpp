#include "base/code/code_map.hpp"

#include <algorithm>

#include "base/code/loaded_code.hpp"

namespace tutti {
namespace {

constexpr std::uint64_t room_for_a_file = std::uint64_t{1} << 48;

}  // namespace

std::uint64_t CodeMap::add_file(const std::string& path) {
  const std::size_t index = std::ranges::find(added_, path) - added_.begin();
  if (index == added_.size()) added_.push_back(path);
  return (index + 1) * room_for_a_file;
}

std::uint64_t CodeMap::offset_in_file(std::uint64_t address) {
  if (address >= room_for_a_file) return address % room_for_a_file;
  const std::optional<LoadedCode> code = code_holding(address);
  return code ? address - code->bias : 0;
}

const SourcePlace& CodeMap::locate(std::uint64_t return_address) {
  const auto [entry, is_new] = places_.try_emplace(return_address);
  // The instruction after a call may belong to the next line.
  if (is_new && return_address != 0) entry->second = look_up(return_address - 1);
  return entry->second;
}

SourcePlace CodeMap::look_up(std::uint64_t address) {
  if (const std::size_t number = address / room_for_a_file; number > 0 && number <= added_.size())
    return open(added_[number - 1]).locate(address % room_for_a_file);
  const std::optional<LoadedCode> code = code_holding(address);
  return code ? open(code->path()).locate(address - code->bias) : SourcePlace();
}

const DebugFile& CodeMap::open(const std::string& path) {
  return files_.try_emplace(path, path).first->second;
}

}  // namespace tutti

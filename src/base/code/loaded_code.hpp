#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tutti {

// An executable or library of this process.
struct LoadedCode {
  std::string_view name;   // as the loader has it: empty for the executable
  std::uint64_t bias = 0;  // what the loader has added to the file's addresses
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool holds(std::uint64_t address) const { return address >= begin && address < end; }
  std::string_view file_name() const { return name.substr(name.rfind('/') + 1); }
  std::string path() const;

  // Whether it lies in the same folder as the code that asks.
  bool is_tuttis() const;
};

// None of these allocates.
std::optional<LoadedCode> code_holding(std::uint64_t address);
std::optional<LoadedCode> code_named(std::string_view file_name);

}  // namespace tutti

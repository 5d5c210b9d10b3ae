#pragma once

// Structs as CBOR, which unlike JSON carries any bytes. Slow to compile: for .cpp files only.

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace tutti::tools {

inline std::string pack(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

// None if the bytes are not those of a `Value`.
template <class Value>
std::optional<Value> unpack(std::string_view bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).get<Value>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace tutti::tools

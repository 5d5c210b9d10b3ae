#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tutti::os {

template <class T>
concept PlainData = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

// Values on their way to another process, which gets them in the order in which they were put.
class Packet {
 public:
  // A span goes as a list of its values.
  void put(const auto&... values) { (put_one(values), ...); }
  void put_text(std::string_view text) { put(std::span(text)); }

  void append(std::span<const std::byte> bytes) {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  // Room at the end, for the caller to fill.
  std::byte* extend(std::size_t size) {
    bytes_.resize(bytes_.size() + size);
    return bytes_.data() + bytes_.size() - size;
  }

  template <PlainData T>
  T get() {
    T value;
    std::memcpy(static_cast<void*>(&value), take(sizeof value), sizeof value);
    return value;
  }

  template <PlainData T>
  void get_list(std::vector<T>& values) {
    values.resize(get<std::size_t>());
    for (T& value : values)
      value = get<T>();
  }

  // A list of bytes, which stays in the packet.
  std::span<const std::byte> get_bytes() {
    const auto size = get<std::size_t>();
    return {take(size), size};
  }

  std::string get_text() {
    const auto size = get<std::size_t>();
    return {reinterpret_cast<const char*>(take(size)), size};
  }

  const std::byte* take(std::size_t size) {
    taken_ += size;
    return bytes_.data() + taken_ - size;
  }

  bool at_end() const { return taken_ == bytes_.size(); }
  std::span<const std::byte> bytes() const { return bytes_; }

  void clear() {
    bytes_.clear();
    taken_ = 0;
  }

 private:
  template <PlainData T>
  void put_one(const T& value) {
    append(std::as_bytes(std::span(&value, 1)));
  }

  template <PlainData T>
  void put_one(const std::span<T>& values) {
    put_one(values.size());
    append(std::as_bytes(values));
  }

  std::vector<std::byte> bytes_;
  std::size_t taken_ = 0;
};

}  // namespace tutti::os

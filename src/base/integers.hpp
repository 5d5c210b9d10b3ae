#pragma once

#include <cstdint>

namespace tutti {

// A program's array of int, or of a 64-bit type.
class Integers {
 public:
  Integers() = default;
  template <class Integer>
  Integers(const Integer* values) : values_(values), wide_(sizeof(Integer) == 8) {}

  const void* data() const { return values_; }
  bool missing() const { return values_ == nullptr; }
  std::int64_t operator[](int index) const {
    return wide_ ? static_cast<const std::int64_t*>(values_)[index]
                 : static_cast<const std::int32_t*>(values_)[index];
  }

 private:
  const void* values_ = nullptr;
  bool wide_ = false;
};

}  // namespace tutti

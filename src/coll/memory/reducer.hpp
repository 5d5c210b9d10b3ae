#pragma once

#include <cstddef>
#include <cstdint>

namespace tutti::coll {

// A reduction's operator.
class Reducer {
 public:
  virtual ~Reducer() = default;

  // inout = in op inout, on `count` units.
  virtual void apply(const std::byte* in, std::byte* inout, std::int64_t count) const = 0;
};

}  // namespace tutti::coll

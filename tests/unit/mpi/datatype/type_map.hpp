#pragma once

// The oracle: random nested types, each beside its type map written out entry by entry.

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "api/mpi/datatype/datatype.hpp"

namespace tutti::mpi::oracle {

struct Entry {
  std::int64_t at;
  std::int64_t size;
};

struct TypeMap {
  std::vector<Entry> entries;
  bool has_bounds = false;
  bool only_set_bounds = true;  // so that a struct of it is not padded
  std::int64_t lower = 0;
  std::int64_t upper = 0;

  std::int64_t extent() const { return upper - lower; }
  void add(const TypeMap& member, std::int64_t at, std::int64_t copies = 1);
  void set_bounds(std::int64_t lower_bound, std::int64_t new_extent);

  // The offset of each byte of `count` elements, in their packed order.
  std::vector<std::int64_t> offsets(std::int64_t count) const;
};

struct Sample {
  TypeRef type;
  TypeMap map;
  std::string text;
};

Sample random_type(std::mt19937& random, int depth);

}  // namespace tutti::mpi::oracle

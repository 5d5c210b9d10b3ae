#pragma once

#include <cstdint>
#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/mpi/datatype/datatype.hpp"
#include "api/mpi/datatype/signature.hpp"
#include "api/mpi/datatype/type_digest.hpp"

namespace tutti::mpi {

enum class Combiner : std::uint8_t {
  named,
  dup,
  contiguous,
  vector,
  hvector,
  indexed,
  hindexed,
  indexed_block,
  hindexed_block,
  structure,
  subarray,
  darray,
  f90_real,
  f90_complex,
  f90_integer,
  resized,
};

// Says in which array of MPI_Type_get_contents an argument belongs, and how to translate it.
enum class ArgumentKind : std::uint8_t {
  integer,                // always among the integers
  count,                  // an integer, or a large count
  address,                // an address, or a large count
  order,                  // an Order
  distribution,           // a Distribution
  distribution_argument,  // an integer, or default_distribution_argument
};

// How a type was made: its constructor's arguments, in their order.
struct Contents {
  struct Argument {
    ArgumentKind kind;
    std::vector<std::int64_t> values;

    Argument(ArgumentKind its_kind, std::int64_t value) : kind(its_kind), values{value} {}
    Argument(ArgumentKind its_kind, std::span<const std::int64_t> list)
        : kind(its_kind), values(list.begin(), list.end()) {}
  };

  Combiner combiner = Combiner::named;
  std::vector<Argument> arguments;
  std::vector<TypeRef> types;
};

// The lists that a type's pattern points at, besides its members' own.
struct PatternStore {
  std::forward_list<std::vector<Pattern>> parts;
  std::forward_list<std::vector<std::int64_t>> places;
};

class DerivedType : public Datatype {
 public:
  DerivedType(const Shape& shape, const Pattern& pattern, PatternStore store, Contents contents,
              std::int32_t depth)
      : Datatype(shape, pattern),
        store_(std::move(store)),
        contents_(std::move(contents)),
        depth_(depth) {
    set_signature(signature_of_members(*this));
  }

  const Contents& contents() const { return contents_; }
  std::int32_t depth() const { return depth_; }

  std::string_view name() const override { return name_; }
  void set_name(std::string_view name) const { name_ = name; }

  // Whether the _c form of its constructor made it, which changes how its contents are given back.
  bool has_large_counts() const { return large_counts_; }
  void set_large_counts() const { large_counts_ = true; }

  // Calls visit(member, copies) for the members that hold data, in order, while it returns true.
  template <typename Visit>
  void for_each_member(Visit visit) const {
    for (std::size_t i = 0; i < contents_.types.size(); ++i) {
      const Datatype& member = *contents_.types[i];
      if (member.size() == 0) continue;
      const bool is_struct = contents_.combiner == Combiner::structure;
      const std::int64_t copies =
          is_struct ? contents_.arguments[1].values[i] : size() / member.size();
      if (copies > 0 && !visit(member, copies)) return;
    }
  }

  // Of one element. Made when a message first needs it.
  mutable std::optional<TypeDigest> digest;

 private:
  PatternStore store_;
  Contents contents_;
  std::int32_t depth_;
  mutable bool large_counts_ = false;
  mutable std::string name_;
};

// Null for a predefined type.
inline const DerivedType* as_derived(const Datatype& type) {
  return type.is_predefined() ? nullptr : static_cast<const DerivedType*>(&type);
}

}  // namespace tutti::mpi

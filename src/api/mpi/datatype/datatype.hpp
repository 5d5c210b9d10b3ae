#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "api/mpi/datatype/pattern.hpp"
#include "api/mpi/datatype/predefined.hpp"
#include "api/mpi/datatype/shape.hpp"
#include "api/mpi/ref.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::mpi {

// See signature.hpp.
using kernel::Signature;
inline constexpr Signature any_type = 0;
inline constexpr Signature mixed_types = 255;

// A type map. All ranks share the predefined types; constructors.hpp makes the rest.
class Datatype : public Object {
 public:
  explicit Datatype(Predefined id);

  static const Datatype& of(Predefined id) { return predefined_[static_cast<std::size_t>(id)]; }

  std::int64_t size() const { return shape_.size; }
  std::int64_t lower_bound() const { return shape_.lower.at; }
  std::int64_t extent() const { return shape_.extent(); }
  std::int64_t true_lower_bound() const { return shape_.true_lower; }
  std::int64_t true_extent() const { return shape_.true_upper - shape_.true_lower; }
  const Shape& shape() const { return shape_; }

  bool is_predefined() const { return id_.has_value(); }
  std::optional<Predefined> id() const { return id_; }

  // That of a message of any count; or `mixed_types`, if it depends on the count.
  Signature signature() const { return signature_; }

  bool is_committed() const { return committed_; }
  void commit() const { committed_ = true; }

  // For messages. A derived type has the name that the program gave it, if any.
  virtual std::string_view name() const;

  // Throws if the product does not fit in 64 bits.
  std::int64_t bytes(std::int64_t count) const { return checked_product(count, size()); }

  const Pattern& pattern() const { return pattern_; }
  Pattern pattern(std::int64_t count) const {
    bytes(count);
    return repeated(pattern_, count, extent());
  }

  // If `count` elements are their own packed form: how far from the buffer they start.
  std::optional<std::int64_t> offset_if_in_one_piece(std::int64_t count) const {
    const Pattern all = pattern(count);
    return all.is_one_run() ? std::optional(all.offset) : std::nullopt;
  }

  // Whether any number of elements are in one piece.
  bool is_dense() const { return pattern_.is_one_run() && pattern_.bytes == extent(); }

  // The work of packing or unpacking so many bytes of elements.
  kernel::Packing packing(std::int64_t bytes) const;

  void pack(const void* buffer, std::int64_t count, std::byte* to) const;

  // Takes `bytes` from `from`, or as many as `count` elements hold if those are fewer.
  void unpack(const std::byte* from, std::int64_t bytes, void* buffer, std::int64_t count) const;

 protected:
  Datatype(const Shape& shape, const Pattern& pattern) : pattern_(pattern), shape_(shape) {}
  void set_signature(Signature signature) { signature_ = signature; }

 private:
  static const std::array<Datatype, predefined_count> predefined_;

  std::optional<Predefined> id_;
  mutable bool committed_ = false;
  Signature signature_ = any_type;
  Pattern pattern_;
  Shape shape_;
};

using TypeRef = Ref<const Datatype>;

}  // namespace tutti::mpi

#pragma once

#include <cstdint>
#include <vector>

#include "api/mpi/datatype/derived_type.hpp"

namespace tutti::mpi {

// A part of a type that is being made.
struct Piece {
  Shape shape;
  Pattern pattern;
  const Pattern* lasting = nullptr;  // the same pattern, where a larger one may point at it

  static Piece of(const Datatype& type) { return {type.shape(), type.pattern(), &type.pattern()}; }

  Piece moved(std::int64_t offset) const;
  Piece resized(std::int64_t lower_bound, std::int64_t extent) const;
};

// Pieces one after the other.
struct PieceList {
  Shape shape;
  std::vector<Pattern> parts;

  void add(const Piece& piece);
};

// Makes one derived type out of pieces, with the few operations that all constructors come down to.
class TypeBuilder {
 public:
  // Throws if the new type would be nested too deeply.
  explicit TypeBuilder(Contents contents, std::int64_t levels = 1);

  Piece repeat(const Piece& piece, std::int64_t count, std::int64_t stride);
  Piece repeat(const Piece& piece, std::int64_t count) {
    return repeat(piece, count, piece.shape.extent());
  }
  Piece join(PieceList list);

  TypeRef finish(const Piece& piece);

 private:
  Contents contents_;
  std::int32_t depth_;
  PatternStore store_;
};

}  // namespace tutti::mpi

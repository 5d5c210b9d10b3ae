#include "api/mpi/datatype/fortran_types.hpp"

#include <cfloat>
#include <utility>

#include "api/mpi/datatype/type_builder.hpp"
#include "api/mpi/error.hpp"

namespace tutti::mpi {
namespace {

// gfortran's kinds, with their decimal precisions and ranges.
struct FortranKind {
  Combiner combiner;
  Predefined type;
  std::int64_t precision;
  std::int64_t range;
};

constexpr FortranKind fortran_kinds[] = {
    {Combiner::f90_integer, Predefined::f_integer1, 0, 2},
    {Combiner::f90_integer, Predefined::f_integer2, 0, 4},
    {Combiner::f90_integer, Predefined::f_integer4, 0, 9},
    {Combiner::f90_integer, Predefined::f_integer8, 0, 18},
    {Combiner::f90_real, Predefined::f_real4, 6, 37},
    {Combiner::f90_real, Predefined::f_real8, 15, 307},
    {Combiner::f90_real, Predefined::c_long_double, LDBL_DIG, -LDBL_MIN_10_EXP},
    {Combiner::f90_real, Predefined::f_real16, 33, 4931},
    {Combiner::f90_complex, Predefined::f_complex8, 6, 37},
    {Combiner::f90_complex, Predefined::f_complex16, 15, 307},
    {Combiner::f90_complex, Predefined::c_long_double_complex, LDBL_DIG, -LDBL_MIN_10_EXP},
    {Combiner::f90_complex, Predefined::f_complex32, 33, 4931},
};

TypeRef make_f90(Combiner combiner, std::int64_t precision, std::int64_t range) {
  if (precision < 0 && range < 0)
    fail(ErrorClass::arg, "neither a precision nor a range is given; at least one is needed");
  for (const FortranKind& kind : fortran_kinds) {
    if (kind.combiner != combiner || kind.precision < precision || kind.range < range) continue;
    const Datatype& basic = Datatype::of(kind.type);
    Contents contents{combiner, {}, {TypeRef(basic)}};
    if (combiner != Combiner::f90_integer)
      contents.arguments.emplace_back(ArgumentKind::integer, precision);
    contents.arguments.emplace_back(ArgumentKind::integer, range);
    TypeRef type = TypeBuilder(std::move(contents)).finish(Piece::of(basic));
    type->commit();
    return type;
  }
  fail(ErrorClass::arg, "no Fortran kind has the precision and range that are asked for");
}

}  // namespace

const Datatype& type_matching_size(TypeGroup group, std::int64_t size) {
  using enum Predefined;
  for (const Predefined id : {f_integer1, f_integer2, f_integer4, f_integer8, f_real2, f_real4,
                              f_real8, f_real16, f_complex8, f_complex16, f_complex32}) {
    if (facts(id).group == group && Datatype::of(id).size() == size) return Datatype::of(id);
  }
  fail(ErrorClass::arg, "no datatype of this class has {} bytes", size);
}

TypeRef F90Types::find(Combiner combiner, std::int64_t precision, std::int64_t range) {
  TypeRef& type = made_[{combiner, precision, range}];
  if (!type) type = make_f90(combiner, precision, range);
  return type;
}

}  // namespace tutti::mpi

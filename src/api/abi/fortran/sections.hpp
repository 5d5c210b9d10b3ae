#pragma once

// A buffer of mpi_f08 may be an array section with gaps, such as a(1, :). Its count and datatype
// then apply to its elements as if they lay side by side.

#include <mpi.h>

#include <cstddef>
#include <cstdint>

namespace tutti::fortran {

// What GNU Fortran 8 and later pass for an array of any type and rank.
struct Descriptor {
  struct Dimension {
    std::ptrdiff_t stride;  // in spans
    std::ptrdiff_t lower;
    std::ptrdiff_t upper;
  };

  std::byte* base;
  std::ptrdiff_t offset;
  std::ptrdiff_t element_size;
  std::int32_t version;
  std::int8_t rank;
  std::int8_t type;
  std::int16_t attribute;
  std::ptrdiff_t span;
  Dimension dimensions[15];  // only the first `rank` exist
};

bool is_contiguous(const Descriptor& section);

enum class Access { read, write };

// For a call that is done with the buffer when it returns: a copy, if the section has gaps.
class Packed {
 public:
  Packed(const Descriptor& section, Access access);
  Packed(const Packed&) = delete;
  Packed& operator=(const Packed&) = delete;
  ~Packed();
  operator void*() const;

 private:
  const Descriptor& section_;
  Access access_;
  std::byte* copy_ = nullptr;
};

// For a call that uses the buffer later: a datatype that steps over the gaps, if there are any.
class Retyped {
 public:
  Retyped(const Descriptor& section, MPI_Count count, MPI_Datatype datatype);
  Retyped(const Retyped&) = delete;
  Retyped& operator=(const Retyped&) = delete;
  ~Retyped();

  // False if an item of the program's datatype would lie across a gap or past the end.
  bool fits() const { return fits_; }

  MPI_Count count() const { return count_; }
  MPI_Datatype datatype() const { return datatype_; }

 private:
  MPI_Count count_;
  MPI_Datatype datatype_;
  bool made_ = false;
  bool fits_ = true;
};

// Says why, and raises the error that it returns.
int refuse_section(const char* function, const char* buffer, MPI_Comm comm);

}  // namespace tutti::fortran

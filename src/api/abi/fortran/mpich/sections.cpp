#include "fortran/sections.hpp"

#include <cstdio>
#include <cstring>
#include <span>
#include <vector>

#include "fortran/sentinels.hpp"

namespace tutti::fortran {
namespace {

struct Level {
  std::ptrdiff_t count;
  std::ptrdiff_t stride;  // in bytes
};

// Runs of bytes, which each level repeats in turn.
struct Layout {
  explicit Layout(const Descriptor& section) : run(section.element_size) {
    for (const auto& dimension : std::span(section.dimensions, section.rank)) {
      const Level level{dimension.upper - dimension.lower + 1, dimension.stride * section.span};
      if (levels.empty() && level.stride == run)
        run *= level.count;
      else if (level.count > 1)
        levels.push_back(level);
    }
  }

  std::ptrdiff_t bytes() const {
    std::ptrdiff_t total = run;
    for (const Level& level : levels)
      total *= level.count;
    return total;
  }

  std::ptrdiff_t run;
  std::vector<Level> levels;
};

template <class Visit>
void for_each_run(std::byte* start, std::span<const Level> levels, const Visit& visit) {
  if (levels.empty()) return visit(start);
  for (std::ptrdiff_t step = 0; step < levels.back().count; ++step)
    for_each_run(start + step * levels.back().stride, levels.first(levels.size() - 1), visit);
}

MPI_Datatype repeated(MPI_Count count, MPI_Count stride, MPI_Datatype item) {
  MPI_Datatype all = MPI_DATATYPE_NULL;
  PMPI_Type_create_hvector_c(count, 1, stride, item, &all);
  return all;
}

// The first `count` items of the levels. Written in mixed radix, each digit of the count is some
// whole slices of one level.
MPI_Datatype first_items(std::span<const Level> levels, MPI_Count count, MPI_Datatype item) {
  std::vector<MPI_Datatype> slices{item};
  std::vector<MPI_Count> items_in_slice{1};
  for (const Level& level : levels.first(levels.size() - 1)) {
    slices.push_back(repeated(level.count, level.stride, slices.back()));
    items_in_slice.push_back(items_in_slice.back() * level.count);
  }

  std::vector<MPI_Datatype> parts;
  std::vector<MPI_Aint> offsets{0};
  for (std::size_t at = levels.size(); at-- > 0; count %= items_in_slice[at]) {
    const MPI_Count digit = count / items_in_slice[at];
    parts.push_back(repeated(digit, levels[at].stride, slices[at]));
    offsets.push_back(offsets.back() + digit * levels[at].stride);
  }

  MPI_Datatype all = MPI_DATATYPE_NULL;
  const std::vector<int> ones(parts.size(), 1);
  PMPI_Type_create_struct(static_cast<int>(parts.size()), ones.data(), offsets.data(), parts.data(),
                          &all);
  PMPI_Type_commit(&all);
  parts.insert(parts.end(), slices.begin() + 1, slices.end());
  for (MPI_Datatype& part : parts)
    PMPI_Type_free(&part);
  return all;
}

}  // namespace

// An array that is empty, or whose size is not known, has an upper bound below its lower one.
bool is_contiguous(const Descriptor& section) {
  bool contiguous = true;
  std::ptrdiff_t run = section.element_size;
  for (const auto& dimension : std::span(section.dimensions, section.rank)) {
    const std::ptrdiff_t count = dimension.upper - dimension.lower + 1;
    if (count <= 0) return true;
    if (count > 1 && dimension.stride * section.span != run) contiguous = false;
    run *= count;
  }
  return contiguous;
}

// A buffer that is written starts with its old values too, since a message may be shorter.
Packed::Packed(const Descriptor& section, Access access) : section_(section), access_(access) {
  if (is_contiguous(section)) return;
  const Layout layout(section);
  std::byte* next = copy_ = new std::byte[layout.bytes()];
  for_each_run(section.base, layout.levels, [&](std::byte* run) {
    std::memcpy(next, run, layout.run);
    next += layout.run;
  });
}

Packed::~Packed() {
  if (copy_ != nullptr && access_ == Access::write) {
    const Layout layout(section_);
    const std::byte* next = copy_;
    for_each_run(section_.base, layout.levels, [&](std::byte* run) {
      std::memcpy(run, next, layout.run);
      next += layout.run;
    });
  }
  delete[] copy_;
}

Packed::operator void*() const {
  return copy_ != nullptr ? copy_ : buffer_at(section_.base);
}

Retyped::Retyped(const Descriptor& section, MPI_Count count, MPI_Datatype datatype)
    : count_(count), datatype_(datatype) {
  if (is_contiguous(section) || count <= 0 || datatype == MPI_DATATYPE_NULL) return;
  MPI_Aint lower = 0;
  MPI_Aint extent = 0;
  MPI_Aint start = 0;
  MPI_Aint length = 0;
  if (PMPI_Type_get_extent(datatype, &lower, &extent) != MPI_SUCCESS) return;
  PMPI_Type_get_true_extent(datatype, &start, &length);

  Layout layout(section);
  fits_ = extent > 0 && layout.run % extent == 0 && count <= layout.bytes() / extent &&
          start >= 0 && start + length <= extent;
  if (!fits_) return;
  layout.levels.insert(layout.levels.begin(), {layout.run / extent, extent});
  datatype_ = first_items(layout.levels, count, datatype);
  count_ = 1;
  made_ = true;
}

Retyped::~Retyped() {
  if (made_) PMPI_Type_free(&datatype_);
}

int refuse_section(const char* function, const char* buffer, MPI_Comm comm) {
  std::fprintf(stderr,
               "tutti: %s: %s is an array section with gaps, which this call cannot step over with "
               "this count and datatype; pass a contiguous array\n",
               function, buffer);
  PMPI_Comm_call_errhandler(comm, MPI_ERR_BUFFER);
  return MPI_ERR_BUFFER;
}

}  // namespace tutti::fortran

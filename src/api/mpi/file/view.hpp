#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "api/mpi/file/representation.hpp"

namespace tutti::mpi {

// The arguments of MPI_File_set_view.
struct ViewSetting {
  std::int64_t displacement = 0;
  TypeRef etype{Datatype::of(Predefined::byte)};
  TypeRef filetype{Datatype::of(Predefined::byte)};
  std::string representation = "native";
};

// The bytes of a file that a rank sees: copies of the filetype, one after the other. An offset
// counts etypes.
class FileView {
 public:
  // Takes a run of bytes in the file, and gives whether to go on.
  using Visit = std::function<bool(std::int64_t at, std::int64_t bytes)>;

  FileView() = default;

  // Throws if MPI forbids these types.
  FileView(ViewSetting setting, RepresentationRef representation, bool for_writing);

  const ViewSetting& setting() const { return setting_; }
  void move_to(std::int64_t displacement) { setting_.displacement = displacement; }

  // Null if data need no conversion.
  const RepresentationRef& representation() const { return representation_; }

  TypeRef layout_of(const Datatype& type) const;

  // How far an access moves a file pointer. Throws if it would end inside an etype.
  std::int64_t etypes_in(const FileData& data) const;

  std::int64_t byte_offset(std::int64_t offset) const;

  // The offset of the first etype that starts at the end of the file or beyond.
  std::int64_t end_offset(std::int64_t file_size) const;

  // Visits the runs that make up `bytes` of the view.
  void for_each_run(std::int64_t offset, std::int64_t bytes, const Visit& visit) const;

 private:
  bool walk(const Pattern& pattern, std::int64_t base, std::int64_t skip, const Visit& visit) const;
  const std::vector<std::int64_t>& starts_of_parts(const Pattern& pattern) const;

  ViewSetting setting_;
  RepresentationRef representation_;
  std::int64_t etype_size_ = 1;
  TypeRef tile_ = setting_.filetype;
  mutable std::map<const Pattern*, std::vector<std::int64_t>> starts_;
};

}  // namespace tutti::mpi

#pragma once

// Really moving data between a program's buffer and a file. It takes no simulated time.

#include <cstdint>

#include "api/mpi/file/real_file.hpp"
#include "api/mpi/file/view.hpp"

namespace tutti::mpi {

// Both give the sizes of what they moved, but not always its count. A read stops at the file's end.
Items read_through(const FileView& view, RealFile& file, std::int64_t offset, const FileData& data);
Items write_through(const FileView& view, RealFile& file, std::int64_t offset,
                    const FileData& data);

}  // namespace tutti::mpi

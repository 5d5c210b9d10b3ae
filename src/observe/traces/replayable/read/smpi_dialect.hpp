#pragma once

#include <memory>

#include "observe/traces/replayable/read/dialect.hpp"

namespace tutti::trace {

// SMPI's time-independent traces. `recorded` says that SMPI itself wrote the files.
std::unique_ptr<Dialect> smpi_dialect(kernel::Rank ranks, bool recorded);

}  // namespace tutti::trace

#include "api/nccl/notes.hpp"

#include <fmt/core.h>

#include "api/nccl/numbers.hpp"
#include "base/units.hpp"

namespace tutti::nccl {

std::string describe_arguments(const Manner& manner, std::uint64_t bytes, int root) {
  const auto type = static_cast<ncclDataType_t>(manner.type);
  std::string text = fmt::format("{} {}", show_count(bytes / size_of(type)), name_of(type));
  if (manner.op != Manner::no_op)
    text += fmt::format(", {}", name_of(static_cast<ncclRedOp_t>(manner.op)));
  return manner.has_root ? fmt::format("{}, root {}", text, root) : text;
}

std::string_view function_name(std::uint32_t row) {
  return function_names[row - first_row];
}

}  // namespace tutti::nccl

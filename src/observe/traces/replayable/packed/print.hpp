#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "kernel/vocabulary.hpp"

namespace tutti::trace {

// Gives `write` the text of a packed trace, piece by piece: the definitions, and then the actions
// of each rank, or only of one. Throws InputError.
void print(const std::string& path, std::optional<kernel::Rank> only,
           const std::function<void(std::string_view)>& write);

}  // namespace tutti::trace

#pragma once

// MLCommons' Chakra execution traces. See docs/chakra.md.

#include <string>

#include "observe/traces/replayable/graph.hpp"

namespace tutti::chakra {

// Whether it is NAME.RANK.et or the like, or the NAME of such files.
bool names_a_trace(const std::string& path);

// `ranks` is the number that the user expects, or 0. Throws InputError.
trace::Graphs read_trace(const std::string& path, kernel::Rank ranks);

}  // namespace tutti::chakra

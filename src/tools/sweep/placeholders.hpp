#pragma once

#include <string>
#include <vector>

namespace tutti::tools {

// The sides of the most even grid of so many ranks, the longest first.
std::vector<int> grid_sides(int ranks, int dimensions);

// Fills in {n}, the sides {x2} {y2} and {x3} {y3} {z3}, and multiples such as {20*x3}. {{n}} gives
// {n}, and all other text stays, a shell's ${n} included.
std::vector<std::string> fill_in(std::vector<std::string> words, int ranks);

}  // namespace tutti::tools

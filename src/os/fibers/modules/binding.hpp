#pragma once

// The loader mostly looks a function up when it is first called, and then finds the original. So a
// module can be mapped again for each rank only once all have been looked up.

namespace tutti::os {

// Starts the program again with LD_BIND_NOW, if it has modules that are worth copying and all its
// functions can be found. Nothing of it may have run yet.
void bind_all_if_useful(char** argv);

bool is_all_bound();

}  // namespace tutti::os

#pragma once

// The loader mostly looks a function up when it is first called, and then finds the original. So a
// module can be mapped again for each rank only once all have been looked up.

namespace tutti::os {

// Starts the program again with LD_BIND_NOW, if it has modules that are worth copying and all its
// functions can be found. Nothing of it may have run yet.
void bind_all_if_useful(char** argv);

// For a program that is about to be started, and whose modules are all to be copied. If it is
// `known_to_bind`, it need not start twice.
void ask_for_binding(bool known_to_bind);

bool is_all_bound();

}  // namespace tutti::os

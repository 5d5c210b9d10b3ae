#pragma once

namespace tutti::cli {

// Carries out a `tutti` command, and gives its exit status.
int execute(int argc, char** argv);

}  // namespace tutti::cli

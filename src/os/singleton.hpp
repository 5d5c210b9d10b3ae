#pragma once

namespace tutti::os {

// If this process is an MPI program that no launcher has started, it starts again under
// `tutti run -n 1`. Otherwise, or if there is no `tutti` beside this library, it returns.
void restart_as_singleton(char** argv);

}  // namespace tutti::os

#pragma once

namespace tutti::os {

// The C library calls its own exit directly, in err() and argp_parse() for instance. After this,
// such a call too ends only the running rank.
void catch_hidden_exits();

}  // namespace tutti::os

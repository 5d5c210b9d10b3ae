#pragma once

// The functions of tutti.h, which programs call directly.

namespace tutti::extensions {

struct Configuration {
  bool folds = true;            // if not, shared memory is one real block for each call site
  bool shares = true;           // if not, it is ordinary memory
  double shortest_seconds = 0;  // declared work below it is dropped
};

// The runtime sets it in each process that has ranks.
inline Configuration configuration;

}  // namespace tutti::extensions

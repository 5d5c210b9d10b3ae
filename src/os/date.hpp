#pragma once

#include <ctime>

namespace tutti::os {

// What the calendar shows at the start of the run. It is set before any rank runs.
inline timespec start_date{};

}  // namespace tutti::os

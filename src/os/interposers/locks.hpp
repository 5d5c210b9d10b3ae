#pragma once

#include <functional>

namespace tutti::os {

// Whether the running rank may lose a lock by closing this descriptor.
bool may_hold_lock(int descriptor);

// `close` closes it.
int close_and_unlock(int descriptor, const std::function<int()>& close);

}  // namespace tutti::os

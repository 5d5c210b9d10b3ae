#pragma once

#include <mutex>
#include <set>

namespace tutti {

// Gives each value an address that lasts for the whole run. Nothing here ever changes, so ranks
// that share a process may share it.
template <class T>
class Interned {
 public:
  static void* address_of(const T& value) {
    Interned& self = instance();
    const std::lock_guard lock(self.mutex_);
    const T* const address = &*self.values_.insert(value).first;
    self.addresses_.insert(address);
    return const_cast<T*>(address);
  }

  // Null if `address_of` has not given this address.
  static const T* find(const void* address) {
    Interned& self = instance();
    const std::lock_guard lock(self.mutex_);
    return self.addresses_.contains(address) ? static_cast<const T*>(address) : nullptr;
  }

 private:
  // Never destroyed: MPI_Finalize may be called by an exit handler.
  static Interned& instance() {
    static auto* const only = new Interned;
    return *only;
  }

  std::mutex mutex_;
  std::set<T> values_;
  std::set<const void*> addresses_;
};

}  // namespace tutti

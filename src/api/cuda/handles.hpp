#pragma once

#include <pthread.h>

#include <cstdint>
#include <map>
#include <memory>

namespace tutti::cuda {

// The objects of one kind that a rank holds. No handle is used twice, so a stale one is noticed.
template <class Handle, class T>
class Handles {
 public:
  Handle add(std::shared_ptr<T> object) {
    const auto handle = reinterpret_cast<Handle>(last_ += 16);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  // Null if there is none.
  std::shared_ptr<T> find(Handle handle) const {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  bool remove(Handle handle) { return objects_.erase(handle) > 0; }

 private:
  std::map<Handle, std::shared_ptr<T>> objects_;
  std::uintptr_t last_ = 0x1000;
};

// One object for each of a rank's threads, whether those are real or simulated.
template <class T>
class PerThread {
 public:
  PerThread() {
    pthread_key_create(&key_, [](void* own) { delete static_cast<T*>(own); });
  }

  T& own() const {
    if (void* const found = pthread_getspecific(key_)) return *static_cast<T*>(found);
    T* const made = new T();
    pthread_setspecific(key_, made);
    return *made;
  }

 private:
  pthread_key_t key_{};
};

}  // namespace tutti::cuda

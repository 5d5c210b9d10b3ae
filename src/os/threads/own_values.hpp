#pragma once

#include <cstddef>
#include <vector>

namespace tutti::os {

// The keys that a rank has made with pthread_key_create.
struct ThreadKeys {
  std::vector<void (*)(void*)> destructors;  // by key
};

// What the C library would keep for one thread of a rank on a fiber, and clean up when it ends.
class OwnValues {
 public:
  static OwnValues& of_running_thread();

  void*& value_of(std::size_t key) {
    if (key >= values_.size()) values_.resize(key + 1);
    return values_[key];
  }

  // For an object that is thread_local.
  void add_destructor(void (*destructor)(void*, int), void* object) {
    objects_.push_back({destructor, object});
  }

  void destroy();

 private:
  struct Object {
    void (*destructor)(void*, int);
    void* address;
  };

  std::vector<void*> values_;  // by key
  std::vector<Object> objects_;
};

}  // namespace tutti::os

// Thread-specific values. The process has only 1,024 keys, so a rank's are numbered after those.

#include <pthread.h>

#include <climits>

#include "os/fibers/process.hpp"
#include "os/real.hpp"
#include "os/threads/own_values.hpp"

namespace tutti::os {
namespace {

// Null unless it is a key of the running rank's.
void** own_value(pthread_key_t key) {
  const ThreadKeys* const keys = key >= PTHREAD_KEYS_MAX ? rank_part<ThreadKeys>() : nullptr;
  const std::size_t index = key - PTHREAD_KEYS_MAX;
  if (keys == nullptr || index >= keys->destructors.size()) return nullptr;
  return &OwnValues::of_running_thread().value_of(index);
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int pthread_key_create(pthread_key_t* key, void (*destructor)(void*)) noexcept {
  ThreadKeys* const keys = rank_part<ThreadKeys>();
  if (keys == nullptr) return TUTTI_REAL(pthread_key_create)(key, destructor);
  *key = PTHREAD_KEYS_MAX + keys->destructors.size();
  keys->destructors.push_back(destructor);
  return 0;
}

TUTTI_INTERPOSER int pthread_key_delete(pthread_key_t key) noexcept {
  if (own_value(key) == nullptr) return TUTTI_REAL(pthread_key_delete)(key);
  rank_part<ThreadKeys>()->destructors[key - PTHREAD_KEYS_MAX] = nullptr;
  return 0;
}

TUTTI_INTERPOSER void* pthread_getspecific(pthread_key_t key) noexcept {
  void** const own = own_value(key);
  return own != nullptr ? *own : TUTTI_REAL(pthread_getspecific)(key);
}

TUTTI_INTERPOSER int pthread_setspecific(pthread_key_t key, const void* value) noexcept {
  void** const own = own_value(key);
  if (own == nullptr) return TUTTI_REAL(pthread_setspecific)(key, value);
  *own = const_cast<void*>(value);
  return 0;
}

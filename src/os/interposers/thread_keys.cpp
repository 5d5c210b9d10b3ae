// Thread-specific values. The process has only 1,024 keys, so a rank's are numbered after those.

#include <pthread.h>

#include <climits>
#include <vector>

#include "os/fibers/process.hpp"
#include "os/real.hpp"

namespace tutti::os {
namespace {

// A rank has one thread, which ends with its process, so the keys' destructors never run.
struct ThreadKeys {
  std::vector<const void*> values;
};

// Null unless it is a key of the running rank's.
const void** own_value(pthread_key_t key) {
  ThreadKeys* const keys = key >= PTHREAD_KEYS_MAX ? rank_part<ThreadKeys>() : nullptr;
  const std::size_t index = key - PTHREAD_KEYS_MAX;
  return keys != nullptr && index < keys->values.size() ? &keys->values[index] : nullptr;
}

}  // namespace
}  // namespace tutti::os

using namespace tutti::os;

TUTTI_INTERPOSER int pthread_key_create(pthread_key_t* key, void (*destructor)(void*)) noexcept {
  ThreadKeys* const keys = rank_part<ThreadKeys>();
  if (keys == nullptr) return TUTTI_REAL(pthread_key_create)(key, destructor);
  *key = PTHREAD_KEYS_MAX + keys->values.size();
  keys->values.push_back(nullptr);
  return 0;
}

TUTTI_INTERPOSER int pthread_key_delete(pthread_key_t key) noexcept {
  return own_value(key) != nullptr ? 0 : TUTTI_REAL(pthread_key_delete)(key);
}

TUTTI_INTERPOSER void* pthread_getspecific(pthread_key_t key) noexcept {
  const void** const own = own_value(key);
  return own != nullptr ? const_cast<void*>(*own) : TUTTI_REAL(pthread_getspecific)(key);
}

TUTTI_INTERPOSER int pthread_setspecific(pthread_key_t key, const void* value) noexcept {
  const void** const own = own_value(key);
  if (own == nullptr) return TUTTI_REAL(pthread_setspecific)(key, value);
  *own = value;
  return 0;
}

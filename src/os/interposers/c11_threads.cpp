// The C library's own C11 functions would bypass the replacements of POSIX's.

#include <pthread.h>
#include <sched.h>
#include <threads.h>

#include <cerrno>
#include <cstdint>

#include "os/real.hpp"

namespace {

int as_c11_result(int error) {
  if (error == ETIMEDOUT) return thrd_timedout;
  if (error == EBUSY) return thrd_busy;
  return error == 0 ? thrd_success : thrd_error;
}

pthread_mutex_t* as_posix(mtx_t* mutex) {
  return reinterpret_cast<pthread_mutex_t*>(mutex);
}

pthread_cond_t* as_posix(cnd_t* condition) {
  return reinterpret_cast<pthread_cond_t*>(condition);
}

}  // namespace

// Results travel in the same register.
TUTTI_INTERPOSER int thrd_create(thrd_t* id, thrd_start_t body, void* argument) {
  const auto posix_body = reinterpret_cast<void* (*)(void*)>(reinterpret_cast<void*>(body));
  return as_c11_result(pthread_create(id, nullptr, posix_body, argument));
}

TUTTI_INTERPOSER int thrd_join(thrd_t id, int* result) {
  void* returned = nullptr;
  if (pthread_join(id, &returned) != 0) return thrd_error;
  if (result != nullptr) *result = static_cast<int>(reinterpret_cast<std::intptr_t>(returned));
  return thrd_success;
}

TUTTI_INTERPOSER int thrd_detach(thrd_t id) {
  return as_c11_result(pthread_detach(id));
}

TUTTI_INTERPOSER void thrd_exit(int result) {
  pthread_exit(reinterpret_cast<void*>(static_cast<std::intptr_t>(result)));
}

TUTTI_INTERPOSER void thrd_yield() {
  sched_yield();
}

TUTTI_INTERPOSER int mtx_lock(mtx_t* mutex) {
  return as_c11_result(pthread_mutex_lock(as_posix(mutex)));
}

TUTTI_INTERPOSER int mtx_trylock(mtx_t* mutex) {
  return as_c11_result(pthread_mutex_trylock(as_posix(mutex)));
}

TUTTI_INTERPOSER int mtx_timedlock(mtx_t* mutex, const timespec* deadline) {
  return as_c11_result(pthread_mutex_timedlock(as_posix(mutex), deadline));
}

TUTTI_INTERPOSER int mtx_unlock(mtx_t* mutex) {
  return as_c11_result(pthread_mutex_unlock(as_posix(mutex)));
}

TUTTI_INTERPOSER int cnd_wait(cnd_t* condition, mtx_t* mutex) {
  return as_c11_result(pthread_cond_wait(as_posix(condition), as_posix(mutex)));
}

TUTTI_INTERPOSER int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  return as_c11_result(pthread_cond_timedwait(as_posix(condition), as_posix(mutex), deadline));
}

TUTTI_INTERPOSER int cnd_signal(cnd_t* condition) {
  return as_c11_result(pthread_cond_signal(as_posix(condition)));
}

TUTTI_INTERPOSER int cnd_broadcast(cnd_t* condition) {
  return as_c11_result(pthread_cond_broadcast(as_posix(condition)));
}

TUTTI_INTERPOSER void call_once(once_flag* flag, void (*function)()) {
  pthread_once(&flag->__data, function);
}

TUTTI_INTERPOSER int tss_create(tss_t* key, tss_dtor_t destructor) {
  return as_c11_result(pthread_key_create(key, destructor));
}

TUTTI_INTERPOSER void tss_delete(tss_t key) {
  pthread_key_delete(key);
}

TUTTI_INTERPOSER void* tss_get(tss_t key) {
  return pthread_getspecific(key);
}

TUTTI_INTERPOSER int tss_set(tss_t key, void* value) {
  return as_c11_result(pthread_setspecific(key, value));
}

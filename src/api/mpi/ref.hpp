#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

namespace tutti::mpi {

// What a program can hold a handle to. It lives until the last Ref to it is gone, so an operation
// can keep what the program has freed. One rank runs at a time, so the count is not atomic.
class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  void retain() const { ++references_; }
  void drop() const {
    if (--references_ == 0) destroy();
  }
  std::uint32_t references() const { return references_; }

  // The program's name for it, or 0. Only the bindings know what it means.
  std::int32_t handle() const { return handle_; }
  void set_handle(std::int32_t handle) const { handle_ = handle; }

 private:
  void destroy() const;

  mutable std::uint32_t references_ = 0;
  mutable std::int32_t handle_ = 0;
};

// Shared ownership of an Object. It can be made from a plain reference at any time, provided that
// the object came from make_ref or has been retained for good.
template <class T>
class Ref {
 public:
  Ref() = default;
  explicit Ref(T& object) : object_(&object) { object_->retain(); }
  Ref(const Ref& other) : object_(other.object_) {
    if (object_) object_->retain();
  }
  Ref(Ref&& other) noexcept : object_(other.detach()) {}
  template <class Derived>
  requires std::convertible_to<Derived*, T*> Ref(Ref<Derived> other) : object_(other.detach()) {}
  ~Ref() {
    if (object_) object_->drop();
  }

  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

  // Passes this reference to the caller, who must drop it.
  T* detach() { return std::exchange(object_, nullptr); }

 private:
  T* object_ = nullptr;
};

template <class T, class... Args>
Ref<T> make_ref(Args&&... args) {
  return Ref<T>(*new T(std::forward<Args>(args)...));
}

}  // namespace tutti::mpi

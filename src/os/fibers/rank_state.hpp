#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace tutti::os {

// Something that the process has only one of, such as its directory. A rank that changes it gets a
// Setting, which puts the rank's value in place whenever the rank runs.
class Setting {
 public:
  virtual ~Setting() = default;
  virtual void enter() = 0;
  virtual void leave() = 0;
};

// What the C library would keep for a rank if the rank were a process. Each part is made when it
// is first used, so a rank that uses none costs two pointers.
class RankState {
 public:
  // The running rank's part of this type. A Setting starts out entered.
  template <class T, class... Args>
  T& get(Args&&... args) {
    if (T* const found = find<T>()) return *found;
    auto part = std::make_unique<PartOf<T>>(std::forward<Args>(args)...);
    T& value = part->value;
    part->next = std::move(list_for<T>());
    list_for<T>() = std::move(part);
    return value;
  }

  template <class T>
  T* find() {
    for (Part* part = list_for<T>().get(); part != nullptr; part = part->next.get()) {
      if (part->type == &type_mark<T>) return &static_cast<PartOf<T>*>(part)->value;
    }
    return nullptr;
  }

  void enter() {
    for (Part* part = settings_.get(); part != nullptr; part = part->next.get())
      part->setting->enter();
  }

  void leave() {
    for (Part* part = settings_.get(); part != nullptr; part = part->next.get())
      part->setting->leave();
  }

 private:
  template <class T>
  static inline char type_mark = 0;

  struct Part {
    virtual ~Part() = default;

    const char* type = nullptr;
    Setting* setting = nullptr;
    std::unique_ptr<Part> next;
  };

  template <class T>
  struct PartOf : Part {
    template <class... Args>
    explicit PartOf(Args&&... args) : value(std::forward<Args>(args)...) {
      type = &type_mark<T>;
      if constexpr (std::is_base_of_v<Setting, T>) setting = &value;
    }

    T value;
  };

  template <class T>
  std::unique_ptr<Part>& list_for() {
    return std::is_base_of_v<Setting, T> ? settings_ : others_;
  }

  std::unique_ptr<Part> settings_;
  std::unique_ptr<Part> others_;
};

}  // namespace tutti::os

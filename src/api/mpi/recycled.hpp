#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

// For what is made and dropped with every message. All ranks draw on one stock, so steady use
// allocates nothing and an idle rank holds nothing.

namespace tutti::mpi {

// A final class T that derives from this reuses the memory of its deleted objects.
template <class T>
class Recycled {
 public:
  static void* operator new(std::size_t bytes) {
    if (!spare_) return ::operator new(bytes);
    Spare* taken = spare_;
    spare_ = taken->next;
    return taken;
  }

  static void operator delete(void* memory) { spare_ = ::new (memory) Spare{spare_}; }

 private:
  struct Spare {
    Spare* next;
  };

  static inline Spare* spare_ = nullptr;
};

// A vector that starts empty but keeps the capacity of an earlier one. Little of it is on the
// stack.
template <class T>
class Scratch {
 public:
  Scratch() : node_(spare_ ? spare_ : new Node) { spare_ = node_->next; }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    node_->items.clear();
    node_->next = spare_;
    spare_ = node_;
  }

  std::vector<T>& operator*() const { return node_->items; }
  std::vector<T>* operator->() const { return &node_->items; }

 private:
  struct Node {
    std::vector<T> items;
    Node* next = nullptr;
  };

  static inline Node* spare_ = nullptr;

  Node* node_;
};

}  // namespace tutti::mpi

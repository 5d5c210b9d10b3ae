#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/mpi/ref.hpp"

namespace tutti::mpi {

// The program's handle for an object that has attributes. It is only passed on to callbacks.
using OwnerHandle = std::int32_t;

// A key with the program's callbacks, which may throw an Error, and may call MPI.
class Keyval : public Object {
 public:
  // The value that a duplicate gets, if any.
  virtual std::optional<void*> copy(OwnerHandle owner, void* value) const = 0;
  virtual void erase(OwnerHandle owner, void* value) const = 0;
};

class Attributes {
 public:
  std::optional<void*> find(const Keyval& key) const;
  void set(OwnerHandle owner, const Keyval& key, void* value);
  void erase(OwnerHandle owner, const Keyval& key);

  // The newest first, as MPI_Finalize must for MPI_COMM_SELF.
  void clear(OwnerHandle owner);

  void copy_to(Attributes& duplicate, OwnerHandle owner) const;

 private:
  struct Attribute {
    Ref<const Keyval> key;
    void* value;
  };

  void forget(const Keyval& key);

  std::vector<Attribute> attributes_;
};

}  // namespace tutti::mpi

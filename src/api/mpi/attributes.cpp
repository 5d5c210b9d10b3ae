#include "api/mpi/attributes.hpp"

// A callback may change the list, so no position in it is kept across one.

namespace tutti::mpi {

std::optional<void*> Attributes::find(const Keyval& key) const {
  for (const Attribute& attribute : attributes_) {
    if (attribute.key.get() == &key) return attribute.value;
  }
  return std::nullopt;
}

void Attributes::set(OwnerHandle owner, const Keyval& key, void* value) {
  Ref<const Keyval> kept(key);
  erase(owner, key);
  attributes_.push_back({std::move(kept), value});
}

void Attributes::erase(OwnerHandle owner, const Keyval& key) {
  const std::optional<void*> value = find(key);
  if (!value) return;
  const Ref<const Keyval> kept(key);
  key.erase(owner, *value);
  forget(key);
}

void Attributes::clear(OwnerHandle owner) {
  while (!attributes_.empty()) {
    erase(owner, *attributes_.back().key);
  }
}

void Attributes::copy_to(Attributes& duplicate, OwnerHandle owner) const {
  for (const Attribute& attribute : std::vector(attributes_)) {
    if (const std::optional<void*> value = attribute.key->copy(owner, attribute.value)) {
      duplicate.attributes_.push_back({attribute.key, *value});
    }
  }
}

void Attributes::forget(const Keyval& key) {
  std::erase_if(attributes_, [&key](const Attribute& each) { return each.key.get() == &key; });
}

}  // namespace tutti::mpi

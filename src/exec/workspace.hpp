#pragma once

#include "coll/memory/workspace.hpp"
#include "exec/executor.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::exec {

using coll::Operands;

// A simulated rank's, in the kernel's terms.
class Workspace : public coll::Workspace {
 public:
  Workspace(Executor& executor, const Operands* operands, coll::Count unit_bytes, bool commutative)
      : coll::Workspace(executor.pool(), operands ? &executor.locator() : nullptr, operands,
                        unit_bytes, commutative) {}

  kernel::Region to_read(coll::Buffer buffer) const {
    return {has_data() ? address_of(buffer) : 0, bytes(buffer.count)};
  }
  kernel::Region to_write(coll::Buffer buffer) const {
    return is_final(buffer) ? kernel::Region{0, bytes(buffer.count)} : to_read(buffer);
  }
};

}  // namespace tutti::exec

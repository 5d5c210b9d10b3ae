#pragma once

#include <memory>
#include <span>
#include <vector>

#include "api/mpi/agreement/collective_call.hpp"
#include "api/mpi/collective/arguments.hpp"
#include "api/mpi/misuse/footprint.hpp"
#include "coll/language/buffer.hpp"
#include "kernel/vocabulary.hpp"

namespace tutti::mpi {

class Process;

// The input or output of a collective as schedules want it: blocks of packed data. That is the
// program's own buffer where possible, and otherwise a packed copy.
class Operand {
 public:
  struct Form {
    coll::Area area;
    bool in_elements = false;  // rather than in bytes
    bool copied = false;       // even if the program's buffer would do
  };

  // One that this rank does not have.
  Operand() = default;

  // These throw an Error for a wrong argument.
  Operand(const Elements& block, int blocks, Form form);
  Operand(const Spread& spread, int blocks, Form form);

  // Adjoining blocks, of counts[i] elements.
  Operand(const void* buffer, Integers counts, const Datatype* type, int blocks, Form form);

  const coll::Blocks& blocks() const { return blocks_; }
  kernel::Address address() const { return address_; }

  // Unless the blocks are a list.
  Load load_of_block() const { return load_of_block_; }

  // Whether both are the program's own memory, and start at the same byte.
  bool coincides_with(const Operand& other) const;

  // Only during the call that made it.
  const Datatype& type_of(int block) const { return types_.empty() ? *type_ : *types_[block]; }

  // It stands for MPI_IN_PLACE, or for a buffer that the rank does not have.
  bool is_copy_on_purpose() const { return is_copy_on_purpose_; }

  // A quick test, which knows only of the program's own memory and of one list of blocks.
  bool plainly_overlaps(const Operand& other, std::int64_t unit_bytes) const;

  // In the program's memory. If each block has a peer, those of proc_null are left out.
  Footprint footprint(std::int64_t unit_bytes, std::span<const int> peers) const;

  // From now on there is a packed copy.
  void use_copy(std::int64_t unit_bytes);

  // To and from the packed copy, if there is one.
  void load(Process& process) const;
  void store(Process& process) const;

 private:
  struct Part {
    void* buffer;
    std::int64_t count;
    TypeRef type;
  };

  coll::Buffer adopt(const Elements& whole, Form form);
  void stage();
  Interval place_of(coll::Buffer buffer, std::int64_t unit_bytes) const;

  coll::Blocks blocks_;
  kernel::Address address_ = 0;
  Load load_of_block_;
  const Datatype* type_ = nullptr;
  std::vector<const Datatype*> types_;  // if each block has its own
  bool is_copy_on_purpose_ = false;
  std::vector<Part> parts_;  // of the packed copy
  std::unique_ptr<std::byte[]> packed_;
};

}  // namespace tutti::mpi

#pragma once

#include <memory>
#include <vector>

#include "deploy/arrangement.hpp"

namespace tutti::deploy {

// The input or output of a collective as schedules want it: blocks of packed data. That is the
// program's own buffer where possible, and otherwise a packed copy. It keeps none of the program's
// arrays of counts.
class Operand {
 public:
  struct Part {
    void* buffer;
    std::int64_t count;
    Datatype type;
  };

  // `blocks` are those of a packed copy, and are moved to fit the program's buffer if that serves.
  Operand(const Source& source, coll::Blocks& blocks, coll::Count unit_bytes, bool must_be_copy);

  std::uint64_t address() const { return address_; }

  // Of the packed copy; none if there is none.
  const std::vector<Part>& parts() const { return parts_; }

  // To and from that copy. They give the library's error code.
  int load(Handle self) const;
  int store(Handle self) const;

 private:
  std::uint64_t address_;
  std::vector<Part> parts_;
  std::unique_ptr<std::byte[]> packed_;
};

}  // namespace tutti::deploy

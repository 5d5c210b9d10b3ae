#pragma once

#include "deploy/communicator.hpp"
#include "deploy/datatype.hpp"

namespace tutti::deploy {

// The program's elements behind a collective's input or output.
struct Source {
  pmpi::Data data;  // with counts but no displacements, the blocks adjoin
  int blocks = 0;

  struct Elements {
    void* buffer;
    std::int64_t count;
    Handle type;
  };

  // Only if it has displacements.
  Elements operator[](int block) const;
};

// What becomes of a collective's output, if it is a packed copy.
enum class Output : std::uint8_t {
  written,         // all of it is stored
  partly_written,  // so it is loaded first
  read,            // it is what the root of a broadcast sends
  discarded,       // and so it must be a copy
};

// A program's call with MPI_IN_PLACE and the ignored arguments taken out of it. It touches no
// buffer and costs little, since the call may yet go to the library.
struct Arrangement {
  Arrangement(const CollectiveCall& given, Communicator& comm);

  // Otherwise the library is to have it: mostly for a wrong argument, which it will report.
  bool is_understood = true;

  // The same arguments will always mean the same: no array, and no handle that may be freed.
  bool is_lasting = true;

  coll::Call call;  // its blocks are those of packed copies
  Source input;
  Source output;
  bool input_is_overwritten = false;
  Output use = Output::written;

 private:
  void take_out_in_place(const CollectiveCall& given);
  void describe_op(const CollectiveCall& given);
  coll::Blocks packed_blocks(const Source& source, coll::Area area);
  coll::Count units_in(std::int64_t count, Handle type);
};

}  // namespace tutti::deploy

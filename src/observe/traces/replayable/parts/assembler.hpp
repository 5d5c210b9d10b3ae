#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/code/code_map.hpp"
#include "observe/traces/replayable/course.hpp"
#include "observe/traces/replayable/packed/packer.hpp"
#include "observe/traces/replayable/parts/part.hpp"
#include "observe/traces/replayable/read/words.hpp"

namespace tutti::trace {

// Makes one packed trace of the parts of all ranks. Those could not agree on numbers while they
// ran: each has numbered its own sites, and has named its communicators by digests. All throw
// InputError.
class Assembler {
 public:
  Assembler(kernel::Rank ranks, Packer::Sink sink);

  // The ranks must come in order.
  void add(kernel::Rank rank, std::string_view packed_block);

  // Gives the notes that the trace has got.
  std::vector<std::string> finish();

 private:
  void define(std::string_view line);
  void define_site(Words words);
  std::string renumbered(std::string_view line);
  std::vector<std::string> notes() const;

  kernel::Rank ranks_;
  Packer::Sink sink_;
  Packer definitions_;
  kernel::Rank rank_ = 0;

  CodeMap code_;
  std::unordered_map<std::string, std::size_t> sites_;  // by what follows a rank's number for it
  std::vector<std::size_t> sites_of_rank_;
  std::unordered_map<std::string, kernel::ContextId> contexts_;
  std::unordered_set<std::string> groups_;

  Course course_;
  std::set<std::string> opaque_;
  std::set<std::string> remarks_;
  kernel::Rank finished_ = 0;

  // The most of one rank.
  double seconds_ = 0;
  double opaque_seconds_ = 0;
  double polling_seconds_ = 0;
};

// Assembles the parts of a run that did not finish, in a file without a name. Gives its descriptor.
int assemble_parts(const PartsIndex& index);

}  // namespace tutti::trace

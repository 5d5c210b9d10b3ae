#pragma once

#include "observe/traces/replayable/packed/packed_file.hpp"
#include "observe/traces/replayable/read/own_dialect.hpp"
#include "observe/traces/replayable/read/source.hpp"

namespace tutti::trace {

// The actions of a packed trace. A line is parsed once, however often its block uses it.
class PackedSource final : public Source {
 public:
  // Gives the dialect its definitions. Throws InputError.
  PackedSource(const std::string& path, OwnDialect& dialect);

  std::uint64_t actions() const { return file_.actions(); }

  bool read(kernel::Rank rank, std::vector<NumberedAction>& actions) override;
  std::string place(kernel::Rank rank, std::uint64_t number) const override;

 private:
  struct Cursor {
    OpenBlock open;
    std::vector<std::optional<Action>> parsed;  // by line
    std::size_t actions_given = 0;              // of the block
    std::size_t bursts_given = 0;
  };

  Action parse(kernel::Rank rank, std::string_view line) const;

  const std::string path_;
  OwnDialect& dialect_;
  PackedFile file_;
  std::vector<std::unique_ptr<Cursor>> cursors_;  // by rank; null between blocks
  std::vector<std::uint64_t> counts_;             // by rank: the actions so far
};

}  // namespace tutti::trace

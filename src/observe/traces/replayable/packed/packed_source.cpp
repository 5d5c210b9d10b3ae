#include "observe/traces/replayable/packed/packed_source.hpp"

namespace tutti::trace {

PackedSource::PackedSource(const std::string& path, OwnDialect& dialect)
    : path_(path),
      dialect_(dialect),
      file_(path,
            [&](std::string_view line) {
              dialect.definitions().define(Words(line));
              return dialect.definitions().ranks();
            }),
      cursors_(dialect.definitions().ranks()),
      counts_(cursors_.size()) {}

bool PackedSource::read(kernel::Rank rank, std::vector<NumberedAction>& actions) {
  std::unique_ptr<Cursor>& cursor = cursors_[rank];
  if (!cursor) {
    auto next = std::make_unique<Cursor>();
    if (!file_.read_next(rank, next->open)) return false;
    next->parsed.resize(next->open.lines.size());
    cursor = std::move(next);
  }

  const Block& block = cursor->open.block;
  const std::uint16_t index = block.order[cursor->actions_given++];
  const std::uint64_t number = ++counts_[rank];
  std::optional<Action>& parsed = cursor->parsed[index];
  if (!parsed && cursor->open.lines[index] != burst_verb)
    parsed = parse(rank, cursor->open.lines[index]);
  if (parsed) {
    actions.push_back({*parsed, number});
  } else {
    const auto [core, memory, bytes] = block.burst(cursor->bursts_given++);
    actions.push_back({action::Compute{{core, kernel::Work::measured, memory, bytes}}, number});
  }
  if (cursor->actions_given == block.order.size()) cursor.reset();
  return true;
}

Action PackedSource::parse(kernel::Rank rank, std::string_view line) const try {
  return dialect_.read_line(rank, Words(line));
} catch (const InputError& error) {
  throw InputError("{}: {}", place(rank, counts_[rank]), error.what());
}

std::string PackedSource::place(kernel::Rank rank, std::uint64_t number) const {
  return fmt::format("{} (action {} of rank {})", path_, number, rank);
}

}  // namespace tutti::trace

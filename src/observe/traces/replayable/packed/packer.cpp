#include "observe/traces/replayable/packed/packer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "observe/traces/replayable/format.hpp"

namespace tutti::trace {
namespace {

// A block is weighed as the memory that it takes, here and in a reader.
constexpr std::size_t weight_of_all_drafts = 32 << 20;
constexpr std::size_t lightest_full_draft = 64 << 10;
constexpr std::size_t heaviest_draft = 512 << 10;
constexpr std::size_t weight_of_a_line = 128;
constexpr std::size_t weight_of_an_action = 4;

static_assert(heaviest_draft / weight_of_a_line < Block::most_lines);

}  // namespace

Packer::Packer(kernel::Rank ranks, Sink sink)
    : sink_(std::move(sink)),
      heaviest_(std::clamp(weight_of_all_drafts / ranks, lightest_full_draft, heaviest_draft)),
      drafts_(ranks) {
  sink_(packed_first_line);
  define(fmt::format("ranks {}", ranks));
}

void Packer::define(std::string_view line) {
  if (definitions_.lines.size() >= heaviest_draft) flush_definitions();
  definitions_.lines.append(line).push_back('\n');
}

Packer::Draft& Packer::draft_of(kernel::Rank rank) {
  std::unique_ptr<Draft>& draft = drafts_[rank];
  if (!draft) draft = std::make_unique<Draft>();
  return *draft;
}

void Packer::add(kernel::Rank rank, std::string_view line) {
  Draft& draft = draft_of(rank);
  std::size_t weight = weight_of_an_action;
  auto known = draft.indices.find(line);
  if (known == draft.indices.end()) {
    known = draft.indices.emplace(line, draft.indices.size()).first;
    draft.block.lines.append(line).push_back('\n');
    weight += weight_of_a_line + 2 * line.size();
  }
  draft.block.order.push_back(known->second);
  draft.weight += weight;
  weight_ += weight;
  if (draft.weight >= heaviest_) flush(rank);
}

void Packer::add_burst(kernel::Rank rank, const BurstNumbers& numbers) {
  draft_of(rank).block.add_burst(numbers);
  add(rank, burst_verb);
}

// Definitions go first, so that whatever start of a file survives makes sense.
void Packer::flush(kernel::Rank rank) {
  const std::unique_ptr<Draft> draft = std::move(drafts_[rank]);
  if (!draft) return;
  flush_definitions();
  sink_(pack(rank, draft->block));
  weight_ -= draft->weight;
}

void Packer::flush_definitions() {
  if (definitions_.lines.empty()) return;
  sink_(pack(BlockHeader::of_definitions, definitions_));
  definitions_.lines.clear();
}

void Packer::finish() {
  for (kernel::Rank rank = 0; rank < std::ssize(drafts_); ++rank)
    flush(rank);
  define("end");
  flush_definitions();
}

}  // namespace tutti::trace

#include "observe/traces/replayable/packed/packed_file.hpp"

#include <algorithm>
#include <cmath>

#include "observe/traces/replayable/format.hpp"
#include "observe/traces/replayable/parts/assembler.hpp"
#include "observe/traces/replayable/read/lines.hpp"

namespace tutti::trace {
namespace {

bool has_sound_bursts(const OpenBlock& open) {
  const auto is_burst = [&](std::uint16_t index) { return open.lines[index] == burst_verb; };
  if (std::cmp_not_equal(std::ranges::count_if(open.block.order, is_burst), open.block.bursts()))
    return false;
  for (std::size_t index = 0; index < open.block.bursts(); ++index) {
    for (const double number : open.block.burst(index)) {
      if (!std::isfinite(number) || number < 0) return false;
    }
  }
  return true;
}

TraceFile open_whole(const std::string& path) {
  TraceFile file(path);
  if (!file.map().starts_with(parts_first_line)) return TraceFile(path);
  return {path, assemble_parts(PartsIndex::read(path, file.map()))};
}

}  // namespace

bool is_packed(std::string_view text) {
  return text.starts_with(packed_first_line) || text.starts_with(parts_first_line);
}

PackedFile::PackedFile(const std::string& path,
                       const std::function<kernel::Rank(std::string_view)>& define)
    : path_(path), file_(open_whole(path)) {
  for (std::size_t offset = packed_first_line.size(); offset < file_.size();) {
    const BlockHeader header = header_at(offset);
    if (header.rank == BlockHeader::of_definitions) {
      const Block block = block_at(offset);
      try {
        for (std::string_view rest = block.lines; !rest.empty();)
          chains_.resize(define(take_line(rest)));
      } catch (const InputError& error) {
        refuse(offset, error.what());
      }
    } else if (header.rank >= 0 && header.rank < std::ssize(chains_)) {
      chains_[header.rank].offsets.push_back(offset);
      actions_ += header.actions;
    } else {
      refuse(offset, fmt::format("there is no rank {}", header.rank));
    }
    offset += sizeof header + header.bytes;
  }
}

BlockHeader PackedFile::header_at(std::size_t offset) const {
  BlockHeader header;
  std::string bytes;
  const bool is_whole = file_.read(offset, sizeof header, bytes) == sizeof header;
  bytes.copy(reinterpret_cast<char*>(&header), bytes.size());
  if (is_whole && header.check != header.expected_check())
    refuse(offset, "its header fails its check");
  if (!is_whole || offset + sizeof header + header.bytes > file_.size()) {
    throw InputError("{}: the trace has been cut short, within the block at byte {}", path_,
                     offset);
  }
  return header;
}

Block PackedFile::block_at(std::size_t offset) const {
  const BlockHeader header = header_at(offset);
  std::string frame;
  file_.read(offset + sizeof header, header.bytes, frame);
  try {
    return unpack(header, frame);
  } catch (const InputError& error) {
    refuse(offset, error.what());
  }
}

bool PackedFile::read_next(kernel::Rank rank, OpenBlock& open) {
  Chain& chain = chains_[rank];
  open = {};
  if (chain.given == chain.offsets.size()) return false;
  const std::size_t offset = chain.offsets[chain.given++];
  open.block = block_at(offset);
  for (std::string_view rest = open.block.lines; !rest.empty();) {
    if (open.lines.size() == Block::most_lines) refuse(offset, "it has too many lines");
    open.lines.push_back(take_line(rest));
  }
  if (open.block.order.empty() || std::ranges::max(open.block.order) >= open.lines.size())
    refuse(offset, "it has no actions, or one without a line");
  if (!has_sound_bursts(open)) refuse(offset, "its numbers do not fit its bursts");
  return true;
}

void PackedFile::refuse(std::size_t offset, std::string_view reason) const {
  throw InputError("{}: the trace is damaged in the block at byte {}: {}", path_, offset, reason);
}

}  // namespace tutti::trace

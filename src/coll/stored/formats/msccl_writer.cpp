// Each direction of a connection gets a thread block, and local steps get one too. Of the order of
// the steps, only what the data need is kept.

#include <map>

#include "base/text.hpp"
#include "coll/stored/formats/formats.hpp"
#include "coll/stored/formats/msccl.hpp"
#include "coll/stored/hazards.hpp"

namespace tutti::coll::stored {
namespace {

// The limits of MSCCL's runtime.
constexpr Count most_chunks_in_a_step = 71;
constexpr std::size_t most_steps_in_a_block = 256;
constexpr std::size_t most_blocks_in_a_channel = 32;
constexpr int most_channels = 32;

// This leaves room for the steps that only wait.
constexpr int messages_in_a_block = 64;

struct Connection {
  int from;
  int to;
  int lane;
  int part;  // of its messages

  auto operator<=>(const Connection&) const = default;  // NOLINT(modernize-use-nullptr)
};

// Gives each connection the first channel that its two GPUs do not yet use for each other, and in
// which both have room.
class Channels {
 public:
  int of(const Connection& connection) {
    const auto [place, is_new] = channels_.try_emplace(connection);
    if (!is_new) return place->second;
    int& next = next_[{connection.from, connection.to}];
    while (senders_[{connection.from, next}] == most_blocks_in_a_channel / 2 ||
           receivers_[{connection.to, next}] == most_blocks_in_a_channel / 2)
      ++next;
    ++senders_[{connection.from, next}];
    ++receivers_[{connection.to, next}];
    count_ = std::max(count_, next + 1);
    return place->second = next++;
  }

  int count() const { return count_; }

 private:
  std::map<Connection, int> channels_;
  std::map<std::pair<int, int>, int> next_;             // by the two GPUs
  std::map<std::pair<int, int>, std::size_t> senders_;  // by GPU and channel
  std::map<std::pair<int, int>, std::size_t> receivers_;
  int count_ = 1;
};

class GpuWriter {
 public:
  GpuWriter(const StoredSchedule& schedule, int rank, Channels& channels)
      : schedule_(schedule), rank_(rank), channels_(channels) {
    for (const Buffer area : schedule.ranks[rank].scratch())
      scratch_starts_.push_back(scratch_starts_.back() + area.count);
    const Buffer output = schedule.whole(rank, Area::output);
    const bool has_data = schedule.collective != Collective::bcast || rank == schedule.root;
    if (traits_of(schedule.collective).has(Traits::works_in_output) && has_data) {
      const Count start = output.count > schedule.chunks ? rank * schedule.chunks : 0;
      add({.kind = Step::Kind::copy}, 0, {Area::input, 0, schedule.chunks},
          output.slice(start, schedule.chunks));
    }
  }

  // `from` and `to` are at the two ends of a message.
  void add(const Step& step, int lane, Buffer from, Buffer to) {
    if (!step.is_message() && from.area == to.area && from.offset == to.offset) return;
    for (Count done = 0; done < from.count; done += most_chunks_in_a_step) {
      const Count count = std::min(most_chunks_in_a_step, from.count - done);
      add_step(step, lane, from.slice(done, count), to.slice(done, count));
    }
  }

  std::size_t longest_block() const {
    std::size_t longest = 0;
    for (const Block& block : blocks_)
      longest = std::max(longest, block.steps.size());
    return longest;
  }

  std::string text() const {
    std::string text =
        fmt::format("  <gpu id=\"{}\" i_chunks=\"{}\" o_chunks=\"{}\" s_chunks=\"{}\">\n", rank_,
                    input_blocks(schedule_) * schedule_.chunks,
                    output_blocks(schedule_) * schedule_.chunks, scratch_starts_.back());
    for (std::size_t id = 0; id < blocks_.size(); ++id) {
      const Block& block = blocks_[id];
      text += fmt::format("    <tb id=\"{}\" send=\"{}\" recv=\"{}\" chan=\"{}\">\n", id, block.to,
                          block.from, block.channel);
      for (std::size_t at = 0; at < block.steps.size(); ++at) {
        const Entry& step = block.steps[at];
        text += fmt::format(
            "      <step s=\"{}\" type=\"{}\" {} {} cnt=\"{}\" depid=\"{}\" deps=\"{}\" "
            "hasdep=\"{:d}\"/>\n",
            at, step.type, place_of("src", step.source), place_of("dst", step.target),
            step.source.count, step.awaits.block, step.awaits.step, step.is_awaited);
      }
      text += "    </tb>\n";
    }
    return text + "  </gpu>\n";
  }

 private:
  struct Position {
    int block = -1;
    int step = -1;
  };

  struct Entry {
    std::string_view type = "nop";
    Buffer source;
    Buffer target;
    Position awaits;
    bool is_awaited = false;
  };

  struct Block {
    int to = -1;
    int from = -1;
    int channel = 0;
    std::vector<Entry> steps;
    std::map<int, int> awaited;  // the last step of each other block
  };

  std::string place_of(std::string_view end, Buffer buffer) const {
    const bool is_scratch = buffer.area >= Area::first_scratch;
    const Count start = is_scratch ? scratch_starts_[scratch_number(buffer.area)] : 0;
    return fmt::format("{0}buf=\"{1}\" {0}off=\"{2}\"", end,
                       is_scratch ? 's' : "io"[static_cast<int>(buffer.area)],
                       start + buffer.offset);
  }

  int block_for(const Step& step, int lane) {
    const bool sends = step.kind == Step::Kind::send;
    Connection connection{-1, -1, lane};
    if (step.is_message())
      connection = {sends ? rank_ : step.peer, sends ? step.peer : rank_, lane};
    connection.part = counts_[connection]++ / messages_in_a_block;
    const auto [place, is_new] = numbers_.try_emplace(connection, blocks_.size());
    if (is_new && step.is_message())
      blocks_.push_back({sends ? step.peer : -1, sends ? -1 : step.peer, channels_.of(connection)});
    else if (is_new)
      blocks_.emplace_back();
    return place->second;
  }

  void add_step(const Step& step, int lane, Buffer from, Buffer to) {
    using enum Step::Kind;
    const int own = block_for(step, lane);
    Block& block = blocks_[own];
    const Buffers reads(&from, step.kind == receive ? 0 : 1);
    const Buffers writes(&to, step.kind == send ? 0 : 1);
    std::map<int, int> needed;
    for (const Hazards::User user : hazards_.before(reads, writes)) {
      const auto [other, at] = positions_[user];
      int& last = block.awaited.try_emplace(other, -1).first->second;
      if (other != own && at > last) last = needed[other] = at;
    }
    for (const auto& [other, at] : needed) {
      blocks_[other].steps[at].is_awaited = true;
      block.steps.push_back({.awaits = {other, at}});
    }
    Entry& entry = needed.empty() ? block.steps.emplace_back() : block.steps.back();
    entry.type = step.kind == send      ? "s"
                 : step.kind == receive ? "r"
                 : step.kind == copy    ? "cpy"
                                        : "re";
    entry.source = step.kind == receive ? to : from;
    entry.target = step.kind == send ? from : to;
    hazards_.note(positions_.size(), reads, writes);
    positions_.push_back({own, static_cast<int>(block.steps.size()) - 1});
  }

  const StoredSchedule& schedule_;
  int rank_;
  Channels& channels_;
  std::vector<Count> scratch_starts_{0};
  std::vector<Block> blocks_;
  std::map<Connection, int> counts_;   // of the steps of all its parts
  std::map<Connection, int> numbers_;  // of its block
  Hazards hazards_;
  std::vector<Position> positions_;  // by user
};

}  // namespace

Written write_msccl(const StoredSchedule& schedule) {
  const auto* const name =
      std::ranges::find(msccl_names, schedule.collective, &MscclName::collective);
  if (name == std::end(msccl_names))
    throw InputError("MSCCL has no collective {}", name_of(schedule.collective));
  if (schedule.chunks > most_chunks_in_a_step * Count{most_steps_in_a_block} * most_channels) {
    throw InputError("MSCCL cannot take {} in a block; choose a --size that divides evenly",
                     counted(schedule.chunks, "chunk"));
  }

  const std::vector<std::vector<StepId>> partners = pair_messages(schedule);
  Channels channels;
  std::string gpus;
  std::size_t longest = 0;
  for (int rank = 0; rank < schedule.size(); ++rank) {
    GpuWriter gpu(schedule, rank, channels);
    const RankSteps& own = schedule.ranks[rank];
    own.for_each([&](StepId id, int lane) {
      Step step = own.steps()[id];
      const RankSteps& other = schedule.ranks[step.is_message() ? step.peer : rank];
      const Step& partner = step.is_message() ? other.steps()[partners[rank][id]] : step;
      const bool receives = step.kind == Step::Kind::receive;
      const Buffers from = receives ? other.sources(partner) : own.sources(step);
      const Buffers to = receives ? own.targets(step) : other.targets(partner);
      // A message to the rank itself is a copy, at the later of its two ends.
      if (step.is_message() && step.peer == rank) {
        if (partners[rank][id] > id) return;
        step.kind = Step::Kind::copy;
      }
      for_each_run(from, to, [&](Buffer one, Buffer two) { gpu.add(step, lane, one, two); });
    });
    gpus += gpu.text();
    longest = std::max(longest, gpu.longest_block());
  }

  const Traits& traits = traits_of(schedule.collective);
  const Count blocks = sized_blocks(schedule);
  const bool has_limit = schedule.most_bytes < most_bytes / blocks;
  Written written{fmt::format(
      "<algo name=\"{}\" proto=\"Simple\" nchannels=\"{}\" nchunksperloop=\"{}\" ngpus=\"{}\" "
      "coll=\"{}\" inplace=\"{:d}\" outofplace=\"1\" minBytes=\"{}\" "
      "maxBytes=\"{}\"{}>\n{}</algo>\n",
      schedule.name, channels.count(), loop_blocks(schedule) * schedule.chunks, schedule.size(),
      name->name, traits.has(Traits::works_in_output),
      std::min(schedule.least_bytes, most_bytes / blocks) * blocks,
      has_limit ? schedule.most_bytes * blocks : 0,
      traits.has(Traits::rooted) ? fmt::format(" root=\"{}\"", schedule.root) : "", gpus)};
  if (longest > most_steps_in_a_block || channels.count() > most_channels) {
    written.notes = fmt::format(
        "it has {} and up to {} steps in a thread block, and MSCCL's runtime takes {} and {}\n",
        counted(channels.count(), "channel"), longest, most_channels, most_steps_in_a_block);
  }
  return written;
}

}  // namespace tutti::coll::stored

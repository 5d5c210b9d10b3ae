#pragma once

// A schedule as data: the steps of every rank, for one collective on so many ranks. Its buffers are
// measured in chunks, so one schedule serves many sizes. See docs/schedules.md.

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "base/input_error.hpp"
#include "coll/language/steps.hpp"
#include "coll/registry/collectives.hpp"

namespace tutti::coll::stored {

inline constexpr int most_ranks = 4096;
inline constexpr Count most_chunks = Count{1} << 32;  // in a block
inline constexpr Count most_bytes = Count{1} << 60;
inline constexpr std::size_t most_steps = std::size_t{1} << 23;  // of all ranks

// A step's place among those of its rank.
using StepId = std::uint32_t;

struct Step {
  // The steps from `fork` to `join` are branches that run side by side, with `next` between them.
  enum class Kind : std::uint8_t { send, receive, wait, copy, reduce, scratch, fork, next, join };

  Kind kind = Kind::wait;
  bool blocking = false;  // of a message
  Side side = Side::left;
  int peer = 0;
  std::uint32_t line = 0;  // in its file, or 0

  // A wait is for its own branch's messages among these steps, both included.
  StepId first = 0;
  StepId last = 0;

  Count padding = 0;

  // Where its buffers are in the rank's list: those that it reads, then those that it writes.
  std::uint32_t start = 0;
  std::uint32_t sources = 0;
  std::uint32_t targets = 0;

  bool is_message() const { return kind == Kind::send || kind == Kind::receive; }
};

using Buffers = std::span<const Buffer>;

class RankSteps {
 public:
  StepId add(Step step, Buffers sources = {}, Buffers targets = {});

  // For one message. It joins the wait before it, if it can.
  void add_wait(StepId message);

  // Adds the step that makes it.
  Buffer add_scratch(Count chunks, std::uint32_t line = 0);

  std::span<const Step> steps() const { return steps_; }
  Buffers sources(const Step& step) const { return {buffers_.data() + step.start, step.sources}; }
  Buffers targets(const Step& step) const {
    return {buffers_.data() + step.start + step.sources, step.targets};
  }
  Buffers data(const Step& message) const {
    return message.kind == Step::Kind::send ? sources(message) : targets(message);
  }

  // In the order of their areas.
  Buffers scratch() const { return scratch_; }

  // Makes each chunk so many times as large.
  void coarsen(Count factor);

  // Calls `visit(id, lane)` for each step. Messages match only within a lane.
  void for_each(const std::function<void(StepId, int)>& visit) const;

 private:
  std::vector<Step> steps_;
  std::vector<Buffer> buffers_;
  std::vector<Buffer> scratch_;
};

// What prove() finds out.
struct Properties {
  bool needs_commutative = false;
  bool needs_associative = false;

  // Whether a chunk only ever goes to the same place in another block. Then chunks may differ in
  // size, and each scratch area starts at some place of a block: its phase.
  bool takes_any_count = false;
  std::vector<std::vector<Count>> phases;  // by rank and area
};

struct StoredSchedule {
  std::string path;  // for messages
  std::string name;
  Collective collective = Collective::barrier;
  int root = 0;
  Count chunks = 1;  // in each block; a barrier's are bytes

  // Of one block: what it was made for, or 0, and what it takes.
  Count bytes = 0;
  Count least_bytes = 0;
  Count most_bytes = stored::most_bytes;

  std::vector<RankSteps> ranks;
  Properties properties;

  int size() const { return static_cast<int>(ranks.size()); }
  std::size_t messages() const;

  // All of a rank's input or output, in chunks.
  Buffer whole(int rank, Area area) const;

  // Names the file, and the line unless it is 0.
  InputError error_at(std::uint32_t line, std::string_view cause) const;

  template <class... Args>
  [[noreturn]] void refuse(std::uint32_t line, fmt::format_string<Args...> format,
                           Args&&... args) const {
    throw error_at(line, fmt::format(format, std::forward<Args>(args)...));
  }
};

inline std::size_t scratch_number(Area area) {
  return static_cast<std::size_t>(area) - static_cast<std::size_t>(Area::first_scratch);
}

Count count_of(Buffers buffers);

// Visits two lists of equally many chunks in step, cut wherever either has a break.
void for_each_run(Buffers one, Buffers other, const std::function<void(Buffer, Buffer)>& visit);

// The same collective with equal blocks. Throws InputError for a neighbourhood collective.
Collective storable_form(Collective collective);

// By rank and step, the step of its peer that a message meets. Throws InputError if there is none,
// or if it has another size.
std::vector<std::vector<StepId>> pair_messages(const StoredSchedule& schedule);

}  // namespace tutti::coll::stored

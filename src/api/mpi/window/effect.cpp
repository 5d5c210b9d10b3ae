#include "api/mpi/window/effect.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "api/mpi/datatype/datatype.hpp"
#include "api/mpi/op/loops.hpp"
#include "api/mpi/window/flat_pattern.hpp"

namespace tutti::mpi {
namespace {

class Effect {
 public:
  Effect(const Command& command, int origin, kernel::Address address, const WindowChannel& channel,
         const exec::Locator& locator)
      : command_(command),
        origin_(origin),
        channel_(channel),
        rebuilt_(command.pattern, take_words()),
        address_(address),
        buffer_(displaced(locator.locate(address + command.lower), -command.lower)) {}

  Footprint footprint() const {
    const bool swaps = command_.kind == Command::Kind::compare_and_swap;
    return {address_, pattern(), std::max(swaps ? 0 : command_.sent_bytes, command_.fetched_bytes)};
  }

  void reply() const {
    const std::int64_t bytes = command_.fetched_bytes;
    if (bytes == 0) return channel_.send(origin_, Topic::reply);
    if (pattern().is_one_run()) return channel_.send(origin_, Topic::reply, in_window(bytes));
    charge_for_runs(bytes);
    const Bytes packed = read(bytes);
    channel_.send(origin_, Topic::reply, WindowChannel::region_of(packed.get(), bytes));
  }

  void update() const {
    const std::int64_t bytes = command_.sent_bytes;
    if (!command_.operand_follows()) return apply(command_.enclosure.data(), bytes);
    if (command_.op == BuiltinOp::replace && pattern().is_one_run()) {
      return channel_.take(origin_, Topic::operand, in_window(bytes));
    }
    const Bytes operand = std::make_unique_for_overwrite<std::byte[]>(bytes);
    channel_.take(origin_, Topic::operand, WindowChannel::region_of(operand.get(), bytes));
    apply(operand.get(), bytes);
  }

  void swap_if_equal() const {
    const std::int64_t bytes = command_.fetched_bytes;
    const std::byte* const desired = command_.enclosure.data();
    if (std::memcmp(first_byte(), desired + bytes, bytes) == 0) {
      std::memcpy(first_byte(), desired, bytes);
    }
  }

 private:
  using Topic = WindowChannel::Topic;
  using Bytes = std::unique_ptr<std::byte[]>;

  void charge_for_runs(std::int64_t bytes) const {
    if (!pattern().is_one_run()) channel_.port().charge(packing_of(pattern(), bytes).handling());
  }

  void apply(const std::byte* operand, std::int64_t bytes) const {
    charge_for_runs(bytes);
    if (command_.op == BuiltinOp::replace) return scatter(pattern(), buffer_, operand, bytes);
    const ReduceLoop loop = find_loop(command_.op, command_.element);
    const std::int64_t count = bytes / Datatype::of(command_.element).size();
    if (pattern().is_one_run()) return loop(operand, first_byte(), count);
    const Bytes values = read(bytes);
    loop(operand, values.get(), count);
    scatter(pattern(), buffer_, values.get(), bytes);
  }

  std::vector<std::int64_t> take_words() const {
    std::vector<std::int64_t> words(command_.pattern.words);
    if (words.empty()) return words;
    channel_.take(origin_, Topic::pattern,
                  WindowChannel::region_of(words.data(), std::ssize(words)));
    return words;
  }

  const Pattern& pattern() const { return rebuilt_.pattern(); }
  std::byte* first_byte() const { return displaced(buffer_, pattern().offset); }

  kernel::Region in_window(std::int64_t bytes) const {
    return {address_ + pattern().offset, static_cast<std::uint64_t>(bytes)};
  }

  Bytes read(std::int64_t bytes) const {
    Bytes packed = std::make_unique_for_overwrite<std::byte[]>(bytes);
    gather(pattern(), buffer_, packed.get(), bytes);
    return packed;
  }

  const Command& command_;
  int origin_;
  const WindowChannel& channel_;
  RebuiltPattern rebuilt_;
  kernel::Address address_;  // as the rank and the kernel know it
  std::byte* buffer_;        // where that is now
};

}  // namespace

void carry_out(const Command& command, int origin, kernel::Address address,
               const WindowChannel& channel, const exec::Locator& locator, Races* races) {
  const Effect effect(command, origin, address, channel, locator);
  const Footprint footprint = races ? effect.footprint() : Footprint();
  if (races) races->before(command, origin, footprint);
  effect.reply();
  if (command.kind == Command::Kind::compare_and_swap) {
    effect.swap_if_equal();
  } else if (command.sent_bytes > 0) {
    effect.update();
  }
  if (races && command.sent_bytes > 0) races->after(footprint);
}

void pass_over(const Command& command, int origin, const WindowChannel& channel) {
  using Topic = WindowChannel::Topic;
  if (command.pattern.words > 0) channel.take(origin, Topic::pattern, {});
  if (command.operand_follows()) channel.take(origin, Topic::operand, {});
  channel.send(origin, Topic::reply);
}

}  // namespace tutti::mpi

#include "api/nccl/meeting.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "api/cuda/host.hpp"
#include "api/nccl/error.hpp"

namespace tutti::nccl {
namespace {

struct Answer {
  kernel::ContextId context = 0;  // 0 for a GPU that has asked for nothing
  kernel::GroupId group = 0;
  std::int32_t member = 0;
  std::int32_t members = 0;
};

// A meeting's shared numbers: a head, and for each member its place and its wish.
class Roll {
 public:
  struct Head {
    std::int32_t present = 0;
    std::int32_t expected = 0;
  };

  explicit Roll(const CallNote& note) : note_(note) {}

  Head head() const { return std::bit_cast<Head>(get(0)); }
  void set_head(Head head) const { set(0, std::bit_cast<std::int64_t>(head)); }

  bool has(int member) const { return get(2 * member + 1) != 0; }
  void enter(int member, std::int32_t place, Wish wish) const {
    set(2 * member + 1, place + 1);
    set(2 * member + 2, std::bit_cast<std::int64_t>(wish));
  }

  std::pair<std::int32_t, Wish> take(int member) const {
    const std::pair entry(static_cast<std::int32_t>(get(2 * member + 1) - 1),
                          std::bit_cast<Wish>(get(2 * member + 2)));
    enter(member, -1, {});
    return entry;
  }

  // No member of a communicator has this number.
  kernel::Envelope envelope_for(int member) const {
    return {note_.context, most_members, static_cast<std::int32_t>(slot(member))};
  }

  static constexpr int most_members = 1 << 22;

 private:
  std::uint32_t slot(int index) const { return note_.sequence % 128 << 24 | index; }

  // MPI's keys are contexts, so they are all below these.
  std::uint64_t key(int index) const { return std::uint64_t{note_.context} << 32 | slot(index); }
  std::int64_t get(int index) const { return cuda::host->job.shared_number(key(index)); }
  void set(int index, std::int64_t value) const {
    cuda::host->job.set_shared_number(key(index), value);
  }

  const CallNote& note_;
};

void answer_all(const Roll& roll, int count) {
  struct Guest {
    int index;
    std::int32_t place;
    Wish wish;
  };
  std::map<std::int32_t, std::vector<Guest>> by_color;
  for (int index = 0; index < count; ++index) {
    const auto [place, wish] = roll.take(index);
    by_color[wish.color].push_back({index, place, wish});
  }
  kernel::Port& port = cuda::port();
  for (auto& [color, guests] : by_color) {
    std::ranges::stable_sort(guests, {}, [](const Guest& guest) { return guest.wish.key; });
    Answer answer{.members = static_cast<std::int32_t>(guests.size())};
    if (color != NCCL_SPLIT_NOCOLOR) {
      std::vector<std::int32_t> places(guests.size());
      std::ranges::transform(guests, places.begin(), &Guest::place);
      answer.context = port.new_context();
      answer.group = port.share_group(places, answer.members);
    }
    for (const Guest& guest : guests) {
      port.release(port.post(
          kernel::Send{.to = Team::rank_at(guest.place),
                       .envelope = roll.envelope_for(guest.index),
                       .data = {reinterpret_cast<kernel::Address>(&answer), sizeof answer},
                       .mode = kernel::SendMode::buffered,
                       .control = true,
                       .instant = true,
                       .offloaded = true}));
      ++answer.member;
    }
  }
}

class Attendance final : public cuda::Operation {
 public:
  Attendance(CommunicatorRef comm, const CallNote& note) : comm_(std::move(comm)), note_(note) {}

  void take_step(int step, Requests& awaited) override {
    listener->note_nccl_call(note_, step == 0 ? Stage::queued : Stage::ended);
    if (step > 0) return join();
    comm_->running = item->weak_from_this();
    awaited.push_back(cuda::port().post(
        kernel::Receive{.envelope = Roll(note_).envelope_for(note_.member),
                        .data = {reinterpret_cast<kernel::Address>(&answer_), sizeof answer_},
                        .offloaded = true}));
  }

 private:
  void join() {
    if (answer_.context == 0) return;
    comm_->team = Team::take(answer_.group, answer_.context);
    comm_->member = answer_.member;
    comm_->members = answer_.members;
    listener->note_nccl_call(
        {.context = answer_.context, .member = answer_.member, .members = answer_.members},
        Stage::joined);
    if (!comm_->name.empty()) cuda::host->job.communicator_named(answer_.context, comm_->name);
  }

  CommunicatorRef comm_;
  CallNote note_;
  Answer answer_;
};

}  // namespace

cuda::ItemRef meet(const CommunicatorRef& comm, kernel::Rank rank, const CallNote& note,
                   Wish wish) {
  if (note.members > Roll::most_members)
    fail(ncclInvalidArgument, "a communicator can have at most {} members", Roll::most_members);
  const Roll roll(note);
  Roll::Head head = roll.head();
  if (head.present > 0 && head.expected != note.members) {
    fail(ncclInvalidUsage, "the size is {}, but another member has given {}", note.members,
         head.expected);
  }
  if (roll.has(note.member))
    fail(ncclInvalidUsage, "another GPU has joined as member {} already", note.member);

  roll.enter(note.member, Team::place_of(rank, comm->gpu), wish);
  head = {head.present + 1, note.members};
  roll.set_head(head.present < head.expected ? head : Roll::Head());
  auto item = std::make_shared<cuda::Item>(std::make_unique<Attendance>(comm, note));
  item->release();
  if (head.present == head.expected) answer_all(roll, head.expected);
  return item;
}

}  // namespace tutti::nccl

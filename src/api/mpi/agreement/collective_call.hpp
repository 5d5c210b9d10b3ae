#pragma once

// What a rank says of each collective that it starts, so that its arguments can be held against
// those of the other ranks. It is all plain data.

#include <cstdint>
#include <optional>

#include "api/mpi/datatype/datatype.hpp"
#include "coll/language/call.hpp"

namespace tutti::mpi {

// The elements that go to or come from one rank.
struct Load {
  std::uint64_t bytes = 0;
  Signature signature = any_type;
};

// What ranks mean to send to each other, less what they expect, in constant room. It counts bytes,
// or else the periods of their types.
class Balance {
 public:
  struct Gap {
    int from;
    int to;
    std::int64_t surplus;  // of the sender
  };

  // An expectation is negative. The sums wrap round.
  void add(int from, int to, std::int64_t bytes) {
    const auto amount = static_cast<std::uint64_t>(bytes);
    bytes_ += amount;
    by_sender_ += amount * from;
    by_receiver_ += amount * to;
    by_pair_ += amount * scramble(from, to);
  }

  void add(const Balance& other);
  bool is_even() const { return by_pair_ == 0; }

  // The pair of ranks that disagree, if there is just one.
  std::optional<Gap> only_gap() const;

  static std::uint64_t scramble(int from, int to) {
    const std::uint64_t mixed = ((std::uint64_t{1} + from) << 32 | to) * 0x9E3779B97F4A7C15;
    return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 >> 1 | 1;
  }

 private:
  std::uint64_t bytes_ = 0;
  std::uint64_t by_sender_ = 0;
  std::uint64_t by_receiver_ = 0;
  std::uint64_t by_pair_ = 0;
};

// Which collective of the run it is. Communicators that are being made share their parent's
// context, but not their first member.
struct Occasion {
  kernel::ContextId context = 0;
  kernel::Rank first_member = 0;
  std::int32_t sequence = 0;

  auto operator<=>(const Occasion&) const = default;  // NOLINT(modernize-use-nullptr)
};

// What must be the same at every rank.
struct Terms {
  enum class Form : std::uint8_t { blocking, nonblocking, persistent, housekeeping };
  static constexpr std::uint8_t users_op = 255;

  coll::Collective collective{};
  Form form = Form::blocking;
  std::uint8_t op = users_op;  // or a BuiltinOp
  bool stands_by = false;  // it is in the root's group of an intercommunicator, and knows no more
  std::int32_t root = 0;
  std::uint64_t bytes = 0;  // for each rank; or a digest of the counts, if they are a list
};

struct CollectiveCall {
  Occasion occasion;
  std::int32_t members = 0;
  Terms terms;
  Signature signature = any_type;
  bool errors_are_fatal = true;

  // Then the ranks need agree only pair by pair, and the signature is just for a report.
  bool is_pairwise = false;
  bool has_untyped_block = false;
  Balance balance;
  Balance balance_of_types;
};

// Whether each rank has a count of its own.
constexpr bool has_list_of_counts(coll::Collective collective) {
  using enum coll::Collective;
  return collective == allgatherv || collective == alltoallv || collective == alltoallw ||
         collective == gatherv || collective == scatterv || collective == reduce_scatter;
}

}  // namespace tutti::mpi

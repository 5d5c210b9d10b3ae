#pragma once

// MSCCL and GOAL give operations and what each depends on, and assume that sends are buffered.

#include "coll/stored/formats/statements.hpp"
#include "coll/stored/sequencer.hpp"

namespace tutti::coll::stored {

using OperationId = std::uint32_t;

struct Operation {
  int rank = 0;
  Action action;                   // of the kind `wait` if it does nothing
  std::vector<OperationId> after;  // of the same rank
  OperationId partner = 0;         // of a message
  int thread = 0;                  // within its rank; a thread's operations have rising numbers
  bool is_awaited = false;         // of a send: whether those after it wait for its end
};

class OperationGraph {
 public:
  // The schedule gives the file's name, and gets the steps.
  explicit OperationGraph(StoredSchedule& schedule) : schedule_(schedule) {}

  OperationId add(Operation operation);
  Operation& operator[](OperationId id) { return operations_[id]; }
  std::span<const Operation> operations() const { return operations_; }

  // Pairs the messages that have the same two ranks and key, in the order in which they can start,
  // and puts all operations in an order. `key_name` is the format's word. Throws InputError.
  void connect(const std::vector<Count>& keys, std::string_view key_name);

  // Throws InputError if two threads may use a chunk at the same time, and one of them writes it.
  void check_races() const;

  // Gives each rank its steps, which need no buffering: a message that may come before its place is
  // free goes through scratch space.
  void sequence(Sequencer& sequencer) const;

 private:
  std::vector<OperationId> sorted(bool with_messages) const;
  [[noreturn]] void refuse_circle(const std::vector<std::uint32_t>& waiting) const;
  void check_races_of(int rank, int threads) const;

  StoredSchedule& schedule_;
  std::vector<Operation> operations_;
  std::vector<OperationId> order_;
};

}  // namespace tutti::coll::stored

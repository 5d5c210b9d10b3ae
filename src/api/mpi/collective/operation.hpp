#pragma once

#include <optional>

#include "api/mpi/collective/operand.hpp"
#include "api/mpi/collective/surroundings.hpp"
#include "api/mpi/op/reduction.hpp"
#include "api/mpi/request.hpp"
#include "exec/run.hpp"

namespace tutti::mpi {

// What becomes of a collective's output, if it is a packed copy.
enum class Output : std::uint8_t {
  written,         // all of it is stored
  partly_written,  // so it is loaded first
  read,            // it is what the root of a broadcast sends
  discarded,
};

// A collective with its arguments checked.
struct Arrangement {
  coll::Collective collective = coll::Collective::barrier;
  int root = 0;
  Operand input;
  Operand output;
  Output use = Output::written;
  bool in_place = false;
  bool few_elements = false;
  bool among_neighbors = false;
  std::optional<Reduction> reduction;
};

// One rank's collective. It runs once or, if persistent, again and again.
class Operation final : public Request {
 public:
  Operation(Communicator& comm, Arrangement&& arrangement);

  // It is MPI's own housekeeping, which the summary leaves out.
  void make_control() { channel_.control = true; }

  // Instead of the selected one.
  void use_algorithm(std::string_view name);

  void perform();
  void start_once();
  void make_persistent();

  Status status() override;

 private:
  void begin() override;
  void on_complete(const kernel::Outcome& outcome) override;

  const Communicator& whole() const { return surroundings_.communicator(); }
  exec::Executor& executor() const;
  coll::Schedule schedule();
  void announce(trace::Announcer& announcer) const;
  Occasion occasion() const;
  void declare(Terms::Form form) const;
  std::int64_t unit_bytes() const;
  bool reads_its_output() const;
  Buffers buffers() const;
  void check_buffers() const;
  void borrow_buffers();
  bool is_folded_away() const;
  void prepare_run();
  void store_output() const;

  Arrangement arrangement_;
  CommunicatorSurroundings surroundings_;
  coll::Call call_;
  exec::Channel channel_;
  const coll::Plan* plan_ = nullptr;
  std::optional<exec::Run> run_;
};

}  // namespace tutti::mpi

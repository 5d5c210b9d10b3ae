#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <optional>

#include "coll/language/strand.hpp"
#include "coll/memory/workspace.hpp"
#include "deploy/communicator.hpp"

namespace tutti::deploy {

// What the strands of one collective share.
struct Run {
  Run(BlockPool& pool, const coll::Operands& operands, const coll::Call& call,
      const Communicator& communicator, const Channel& its_channel, std::uint64_t number)
      : workspace(pool, nullptr, &operands, call.unit_bytes, call.commutative),
        comm(communicator),
        channel(its_channel),
        sequence(number) {}

  coll::Workspace workspace;
  const Communicator& comm;
  const Channel& channel;
  std::uint64_t sequence;
  int error = real.MPI_SUCCESS;  // the library's first
};

// Turns a schedule's messages into the real library's requests.
class RealStrand final : public coll::Strand {
 public:
  RealStrand(Run& run, coll::Schedule schedule, int lane)
      : Strand(std::move(schedule), lane), run_(run) {}

 private:
  // A message that is not just one piece travels through a buffer, as it does in simulation.
  struct Staging {
    coll::Buffer buffer;
    coll::Pieces destination;  // empty for a send
  };

  struct Posted {
    Handle request = real.MPI_REQUEST_NULL;
    std::unique_ptr<Staging> staging;
  };

  struct Transfer {
    std::size_t index;  // in `posted_`
    void* data;
    std::uint64_t bytes;
    int peer;
    Carriers::Envelope envelope;
  };

  void start(const coll::step::Message& message) override;
  bool settle(coll::step::Wait wait) override;
  void perform(const coll::step::Copy& copy) override;
  void perform(const coll::step::Combine& combine) override;
  coll::Area new_area(coll::Count count) override;
  std::unique_ptr<Strand> branch(coll::Schedule schedule, int lane) override;

  void hand_over(const Transfer& transfer, auto function);
  void post_held_send();
  void* place_for(const coll::step::Message& message, Posted& posted);
  bool test(Posted& posted);
  void note(int error);

  Run& run_;
  coll::Ticket first_ticket_ = 0;
  coll::Ticket awaited_ = 0;  // of the current wait, those before it are complete
  int pending_ = 0;
  std::optional<Transfer> held_send_;
  boost::container::small_vector<Posted, 4> posted_;  // by ticket, from `first_ticket_`
};

}  // namespace tutti::deploy

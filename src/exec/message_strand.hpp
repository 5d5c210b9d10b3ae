#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>

#include "coll/language/strand.hpp"
#include "kernel/port.hpp"

namespace tutti::exec {

class Run;

// Turns a schedule's messages into the kernel's requests.
class MessageStrand final : public coll::Strand, private kernel::ProgressTask {
 public:
  MessageStrand(Run& run, coll::Schedule schedule, int lane)
      : Strand(std::move(schedule), lane), run_(run) {}

 private:
  // A message in several pieces travels through one buffer.
  struct Staging {
    coll::Buffer buffer;
    coll::Pieces destination;  // empty for a send
  };

  struct Posted {
    kernel::RequestId request{};
    bool pending = false;
    bool receives = false;
    std::uint64_t bytes = 0;
    std::unique_ptr<Staging> staging;
  };

  void start(const coll::step::Message& message) override;
  bool settle(coll::step::Wait wait) override;
  void perform(const coll::step::Copy& copy) override;
  void perform(const coll::step::Combine& combine) override;
  coll::Area new_area(coll::Count count) override;
  void note_round(coll::Repetition& loop) override;
  bool set_carry(coll::step::Carry carry) override;
  bool start_stream(coll::step::Stream stream) override;
  std::unique_ptr<Strand> branch(coll::Schedule schedule, int lane) override;
  void resume() override;
  bool runs_program_code() const override;
  void prefetch() const override;

  void put_on_gpus(kernel::Send& send, int receiver) const;
  void charge(kernel::Handling handling) const;
  coll::Buffer stage(const coll::step::Message& message, Posted& posted);
  void conclude(Posted& posted, const kernel::Outcome& outcome);
  void forget_concluded();

  Run& run_;
  coll::Ticket first_ticket_ = 0;
  coll::Ticket first_pending_ = 0;
  bool watching_ = false;
  coll::step::Carry carry_ = coll::carry({GpuProtocol::simple});
  boost::container::small_vector<Posted, 2> posted_;  // by ticket, from `first_ticket_`
};

}  // namespace tutti::exec

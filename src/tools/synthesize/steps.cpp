#include "tools/synthesize/steps.hpp"

#include "coll/stored/sequencer.hpp"

namespace tutti::tools::synthesis {
namespace {

class StepWriter {
 public:
  StepWriter(const Overlay& overlay, const Transport& transport,
             coll::stored::StoredSchedule& schedule)
      : overlay_(overlay),
        transport_(transport),
        schedule_(schedule),
        sequencer_(schedule),
        messages_(transport.transfers.size()),
        first_in_(transport.stops.size()) {
    schedule.properties.phases.resize(schedule.size());
    for (const Stop& stop : transport.stops)
      data_.push_back(stop.source);
  }

  void write(int lag) {
    std::vector<Round> rounds;
    for (std::uint32_t id = 0; id < messages_.size(); ++id) {
      const Transfer& transfer = transport_.transfers[id];
      rounds.resize(std::max<std::size_t>(rounds.size(), transfer.end + lag + 2));
      rounds[transfer.start].starting.push_back(id);
      rounds[transfer.end + lag].due.push_back(id);
      const Transfer*& first = first_in_[transfer.to_stop];
      if (!first || transfer.end < first->end) first = &transfer;
    }
    const auto by_urgency = [&](std::uint32_t id) { return transport_.transfers[id].urgency; };
    for (std::size_t round = 0; round < rounds.size(); ++round) {
      std::ranges::stable_sort(rounds[round].starting, {}, by_urgency);
      post(rounds[round].starting);
      if (round > 0) reduce(rounds[round - 1].due);
      if (schedule_.collective == coll::Collective::alltoall) copy_own(round, rounds.size());
      wait(rounds[round].due);
    }
  }

 private:
  struct Round {
    std::vector<std::uint32_t> starting;
    std::vector<std::uint32_t> due;
  };

  struct Message {
    coll::Buffer landing;
    coll::stored::StepId send;
    coll::stored::StepId receive;
  };

  const Edge& edge_of(std::uint32_t id) const { return overlay_[transport_.transfers[id].edge]; }

  // The input cannot be written, so the first part to come holds the sum. That saves a copy.
  bool holds_result(const Transfer& transfer) const {
    return !overlay_[transfer.edge].reduces ||
           (transport_.stops[transfer.to_stop].source.area == coll::Area::input &&
            first_in_[transfer.to_stop] == &transfer);
  }

  void post(std::span<const std::uint32_t> ids) {
    for (const std::uint32_t id : ids) {
      const Transfer& transfer = transport_.transfers[id];
      const Stop& stop = transport_.stops[transfer.to_stop];
      coll::Buffer& landing = messages_[id].landing;
      if (holds_result(transfer)) landing = stop.target;
      if (landing.empty()) {
        landing = schedule_.ranks[edge_of(id).to].add_scratch(1);
        schedule_.properties.phases[edge_of(id).to].push_back(stop.place);
      }
      if (holds_result(transfer)) data_[transfer.to_stop] = landing;
    }
    for (const std::uint32_t id : ids)
      messages_[id].receive =
          sequencer_.receive(edge_of(id).to, messages_[id].landing, edge_of(id).from);
    for (const std::uint32_t id : ids) {
      const coll::Buffer data = data_[transport_.transfers[id].from_stop];
      messages_[id].send = sequencer_.send(edge_of(id).from, data, edge_of(id).to);
    }
  }

  void reduce(std::span<const std::uint32_t> ids) {
    for (const std::uint32_t id : ids) {
      const Transfer& transfer = transport_.transfers[id];
      if (!edge_of(id).reduces) continue;
      const coll::Buffer operand = holds_result(transfer)
                                       ? transport_.stops[transfer.to_stop].source
                                       : messages_[id].landing;
      sequencer_.reduce(edge_of(id).to, operand, data_[transfer.to_stop]);
    }
  }

  // In slices, between the rounds, so that no link has to wait long for the core.
  void copy_own(std::size_t round, std::size_t rounds) {
    const auto start_of = [&](std::size_t some) {
      return coll::ceil_div(schedule_.chunks * static_cast<coll::Count>(some),
                            static_cast<coll::Count>(rounds));
    };
    const coll::Count count = start_of(round + 1) - start_of(round);
    for (int rank = 0; count > 0 && rank < schedule_.size(); ++rank) {
      const coll::Count offset = rank * schedule_.chunks + start_of(round);
      sequencer_.copy(rank, {coll::Area::input, offset, count},
                      {coll::Area::output, offset, count});
    }
  }

  // In the order of posting, so that most waits join up.
  void wait(std::span<const std::uint32_t> ids) {
    std::vector<std::pair<coll::stored::StepId, int>> ends;
    for (const std::uint32_t id : ids) {
      ends.emplace_back(messages_[id].receive, edge_of(id).to);
      ends.emplace_back(messages_[id].send, edge_of(id).from);
    }
    std::ranges::sort(ends);
    for (const auto& [step, rank] : ends)
      sequencer_.wait(rank, step);
  }

  const Overlay& overlay_;
  const Transport& transport_;
  coll::stored::StoredSchedule& schedule_;
  coll::stored::Sequencer sequencer_;
  std::vector<Message> messages_;          // by transfer
  std::vector<const Transfer*> first_in_;  // by stop
  std::vector<coll::Buffer> data_;         // by stop
};

}  // namespace

void write_steps(const Overlay& overlay, const Transport& transport, int lag,
                 coll::stored::StoredSchedule& schedule) {
  StepWriter(overlay, transport, schedule).write(lag);
}

}  // namespace tutti::tools::synthesis

#include "deploy/real_strand.hpp"

#include <algorithm>
#include <cstring>

#include "deploy/datatype.hpp"

namespace tutti::deploy {

void RealStrand::hand_over(const Transfer& transfer, auto function) {
  const Bytes bytes(transfer.bytes);
  const int error =
      function(transfer.data, bytes.count, bytes.type, transfer.peer, transfer.envelope.tag,
               transfer.envelope.comm, &posted_[transfer.index].request);
  if (error == real.MPI_SUCCESS) ++pending_;
  note(error);
}

// Unless the schedule keeps its order, a send is held back for the receives that follow it.
void RealStrand::start(const coll::step::Message& message) {
  const bool receives = message.direction == coll::step::Direction::receive;
  if (!receives) post_held_send();
  const std::size_t index = posted_.size();
  const Transfer transfer{
      index, place_for(message, posted_.emplace_back()),
      run_.workspace.bytes(message.data.count() + message.padding),
      run_.comm.world_rank(message.rank),
      run_.channel.envelope(receives ? run_.comm.rank() : message.rank, run_.sequence, lane())};
  if (receives)
    hand_over(transfer, real.MPI_Irecv);
  else if (keeps_order())
    hand_over(transfer, real.MPI_Isend);
  else
    held_send_ = transfer;
}

void RealStrand::post_held_send() {
  if (held_send_) hand_over(*held_send_, real.MPI_Isend);
  held_send_.reset();
}

void RealStrand::perform(const coll::step::Copy& copy) {
  post_held_send();
  run_.workspace.copy(copy.from, copy.to);
}

void RealStrand::perform(const coll::step::Combine& combine) {
  post_held_send();
  run_.workspace.combine(combine);
}

coll::Area RealStrand::new_area(coll::Count count) {
  return run_.workspace.allocate(count).area;
}

std::unique_ptr<coll::Strand> RealStrand::branch(coll::Schedule schedule, int lane) {
  post_held_send();
  return std::make_unique<RealStrand>(run_, std::move(schedule), lane);
}

// Padding is really sent, so that an algorithm takes the time that was predicted for it.
void* RealStrand::place_for(const coll::step::Message& message, Posted& posted) {
  coll::Workspace& workspace = run_.workspace;
  const auto place_of = [&](coll::Buffer buffer) {
    return reinterpret_cast<void*>(workspace.address_of(buffer));
  };
  const bool receives = message.direction == coll::step::Direction::receive;
  const std::span<const coll::Buffer> pieces = message.data.buffers();
  if (message.padding == 0 && pieces.empty()) return nullptr;
  if (message.padding == 0 && pieces.size() == 1 && !(receives && workspace.is_final(pieces[0])))
    return place_of(pieces[0]);

  const coll::Count count = message.data.count();
  const coll::Buffer buffer = workspace.allocate(count + message.padding);
  posted.staging = std::make_unique<Staging>(Staging{buffer});
  if (receives) {
    posted.staging->destination = message.data;
  } else {
    workspace.copy(message.data, buffer.first(count));
    std::memset(place_of(buffer.slice(count, message.padding)), 0,
                workspace.bytes(message.padding));
  }
  return place_of(buffer);
}

bool RealStrand::settle(coll::step::Wait wait) {
  post_held_send();
  for (awaited_ = std::max({awaited_, wait.first, first_ticket_}); awaited_ < wait.last;
       ++awaited_) {
    if (!test(posted_[awaited_ - first_ticket_])) return false;
  }
  awaited_ = 0;
  if (pending_ == 0) {
    first_ticket_ += std::ssize(posted_);
    posted_.clear();
  }
  return true;
}

// A message that has failed counts as complete, so that the other ranks are not left waiting.
bool RealStrand::test(Posted& posted) {
  if (posted.request == real.MPI_REQUEST_NULL) return true;
  int is_complete = 0;
  const int error = real.MPI_Test(&posted.request, &is_complete, real.MPI_STATUS_IGNORE);
  if (!is_complete && error == real.MPI_SUCCESS) return false;
  note(error);
  posted.request = real.MPI_REQUEST_NULL;
  --pending_;
  if (const std::unique_ptr<Staging> staging = std::move(posted.staging)) {
    run_.workspace.copy(staging->buffer, staging->destination);
    run_.workspace.free(staging->buffer);
  }
  return true;
}

void RealStrand::note(int error) {
  if (run_.error == real.MPI_SUCCESS) run_.error = error;
}

}  // namespace tutti::deploy

#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "api/mpi/p2p/post.hpp"

namespace tutti::mpi {

Status probe(Communicator& comm, int source, int tag);
std::optional<Status> try_probe(Communicator& comm, int source, int tag);

// A message that a matched probe has found. To keep other receives from taking it, it is received
// at once, into a buffer of its own.
class MatchedMessage final : public Request {
 public:
  MatchedMessage(Communicator& comm, const Status& probed);

  // From now on it is an ordinary request.
  void receive_into(void* buffer, std::int64_t count, const Datatype& type);

  void cancel() override {}
  Status status() override { return status_; }

 private:
  void on_complete(const kernel::Outcome& outcome) override;

  Status status_;
  std::unique_ptr<std::byte[]> packed_;
  void* buffer_ = nullptr;
  std::int64_t count_ = 0;
  TypeRef type_;
};

}  // namespace tutti::mpi

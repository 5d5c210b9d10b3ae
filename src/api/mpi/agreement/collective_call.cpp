#include "api/mpi/agreement/collective_call.hpp"

namespace tutti::mpi {

void Balance::add(const Balance& other) {
  bytes_ += other.bytes_;
  by_sender_ += other.by_sender_;
  by_receiver_ += other.by_receiver_;
  by_pair_ += other.by_pair_;
}

std::optional<Balance::Gap> Balance::only_gap() const {
  const auto surplus = static_cast<std::int64_t>(bytes_);
  if (surplus == 0) return std::nullopt;
  const auto from = static_cast<int>(static_cast<std::int64_t>(by_sender_) / surplus);
  const auto to = static_cast<int>(static_cast<std::int64_t>(by_receiver_) / surplus);
  if (by_pair_ != bytes_ * scramble(from, to)) return std::nullopt;
  return Gap{from, to, surplus};
}

}  // namespace tutti::mpi

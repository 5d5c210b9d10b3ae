#pragma once

// The messages with which the members of a communicator agree on a new one.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "api/mpi/communicator.hpp"

namespace tutti::mpi {

class ControlChannel {
 public:
  // For a call that all the members make.
  static ControlChannel of_all(Communicator& comm) {
    return {comm, Purpose::all, static_cast<std::uint32_t>(comm.next_collective_tag())};
  }

  // For one that only some make. Its tag tells it from the calls of their other threads.
  static ControlChannel of_some(Communicator& comm, std::uint32_t tag) {
    return {comm, Purpose::some, tag};
  }

  static ControlChannel of_port(Communicator& universe, std::uint32_t number) {
    return {universe, Purpose::port, number};
  }

  static ControlChannel of_services(Communicator& universe) {
    return {universe, Purpose::service, 0};
  }

  // It never waits.
  template <class T>
  void send(std::span<T> data, int to) const {
    send_bytes(std::as_bytes(data), to);
  }

  template <class T>
  void receive(std::span<T> data, int from) const {
    wait(post_receive(std::as_writable_bytes(data), from));
  }

  kernel::RequestId post_receive(std::span<std::byte> data, int from) const;

  // The oldest message that has been sent to this rank and not received.
  std::optional<kernel::Outcome> probe() const;

 private:
  // Each has its own range of the reserved tags.
  enum class Purpose : std::uint8_t { all, some, port, service };
  static constexpr std::int32_t tags_each = 1 << 28;

  ControlChannel(Communicator& comm, Purpose purpose, std::uint32_t number)
      : comm_(comm),
        tag_(Communicator::first_reserved_tag + static_cast<int>(purpose) * tags_each +
             static_cast<std::int32_t>(number % tags_each)) {}

  void send_bytes(std::span<const std::byte> data, int to) const;
  void wait(kernel::RequestId request) const;

  Communicator& comm_;
  std::int32_t tag_;
};

// Reads a group that a rank has shared through the kernel, and drops it there.
Ref<const Group> take_shared_group(Process& process, kernel::GroupId id);

}  // namespace tutti::mpi

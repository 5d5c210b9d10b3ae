#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "os/processes/file.hpp"
#include "os/processes/packet.hpp"

namespace tutti::os {

// One end of the socket between a relay and its child, on which they pass packets. Each names the
// worker that it is for, or that it is from.
class Link {
 public:
  struct Frame {
    int worker = 0;
    Packet packet;
  };

  // Throws InputError.
  static std::pair<Link, Link> make();
  explicit Link(File socket) : socket_(std::move(socket)) {}

  const File& socket() const { return socket_; }
  bool is_broken() const { return is_broken_; }

  // The first waits until it has left. The second does not, and `flush` sends more of it.
  void send(int worker, const Packet& packet);
  void queue(int worker, std::span<const std::byte> bytes);
  bool flush();  // true if nothing is left

  // Nothing if none has come in that time, or the link is broken.
  std::optional<Frame> receive(double seconds);

 private:
  struct Header {
    std::size_t size;
    std::int64_t worker;
  };

  bool fill(std::byte* place, std::size_t from, std::size_t size);
  void await(short event, double seconds) const;

  File socket_;
  std::vector<std::byte> outgoing_;
  std::size_t sent_ = 0;
  Header header_{};
  Packet incoming_;
  std::byte* body_ = nullptr;
  std::size_t received_ = 0;  // of the header and the body
  bool is_broken_ = false;
};

}  // namespace tutti::os

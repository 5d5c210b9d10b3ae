#include "os/distributed/link.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cmath>

#include "os/real.hpp"

namespace tutti::os {

std::pair<Link, Link> Link::make() {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {Link(File(ends[0], "make a socket")), Link(File(ends[1], "make a socket"))};
}

void Link::await(short event, double seconds) const {
  pollfd wanted{socket_.descriptor(), event};
  TUTTI_REAL(poll)(&wanted, 1, static_cast<int>(std::ceil(seconds * 1e3)));
}

void Link::send(int worker, const Packet& packet) {
  queue(worker, packet.bytes());
  while (!flush())
    await(POLLOUT, 1);
}

void Link::queue(int worker, std::span<const std::byte> bytes) {
  const Header header{bytes.size(), worker};
  for (const std::span<const std::byte> part : {std::as_bytes(std::span(&header, 1)), bytes})
    outgoing_.insert(outgoing_.end(), part.begin(), part.end());
}

bool Link::flush() {
  while (sent_ < outgoing_.size()) {
    const ssize_t count = ::send(socket_.descriptor(), outgoing_.data() + sent_,
                                 outgoing_.size() - sent_, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return false;
    if (count < 0) break;  // Reading will find that it is broken.
    sent_ += count;
  }
  outgoing_.clear();
  sent_ = 0;
  return true;
}

// Reads the part of the frame that begins `from` bytes into it. It never reads ahead, so the socket
// stays readable for as long as a frame is waiting.
bool Link::fill(std::byte* place, std::size_t from, std::size_t size) {
  while (received_ < from + size && !is_broken_) {
    const ssize_t count = recv(socket_.descriptor(), place + (received_ - from),
                               from + size - received_, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return false;
    is_broken_ = count <= 0;
    if (count > 0) received_ += count;
  }
  return !is_broken_;
}

std::optional<Link::Frame> Link::receive(double seconds) {
  if (seconds > 0) await(POLLIN, seconds);
  if (!fill(reinterpret_cast<std::byte*>(&header_), 0, sizeof header_)) return std::nullopt;
  if (incoming_.bytes().empty()) body_ = incoming_.extend(header_.size);
  if (!fill(body_, sizeof header_, header_.size)) return std::nullopt;
  received_ = 0;
  return Frame{static_cast<int>(header_.worker), std::exchange(incoming_, {})};
}

}  // namespace tutti::os
